import { test } from 'vitest';
import { unwrap } from '../../base/outcome.ts';
import { lower } from '../lower.ts';
import { AT, ENVIRONMENT, expectPass } from '../testing.ts';
import { deferFailingConstants } from './defer.ts';
import { findEntry, isolate } from './entry.ts';
import { enableF16, generate } from './generate.ts';
import { closeFunctions, foldBuiltins } from './naga.ts';
import { perturbBuiltins } from './perturb.ts';
import { namesAside, rename, unshadow } from './rename.ts';
import { mergeAliases, numberBindings } from './storage.ts';
import { setOverrides } from './values.ts';
import { zeroInLoops } from './zero.ts';

const main = (module) => findEntry(module, 'main', AT);

const PASSES = {
  isolate: (module) => isolate(module, main(module)),
  generate: (module) => generate(module, ENVIRONMENT).module,
  overrides: (module) => setOverrides(module, main(module), ENVIRONMENT),
  aliases: (module) => mergeAliases(module, main(module), new Map(Object.entries({ src: 1, dst: 1 }))),
  bindings: numberBindings,
  f16: (module) => enableF16(module, { ...ENVIRONMENT, buffers: [{ names: ['x'], element: 'f16', writable: false }] }),
  defer: (module) => deferFailingConstants(generate(module, ENVIRONMENT).module),
  zero: zeroInLoops,
  close: closeFunctions,
  fold: foldBuiltins,
  rename: (module) =>
    rename(
      module,
      namesAside(module, (name) => name === 'min'),
    ),
  unshadow: (module) => unshadow(module, new Set(['rows'])),
  perturb: (module) => perturbBuiltins(unwrap(lower(module, null, ENVIRONMENT, AT)).shader, 0, 1).wgsl,
};

test.each(Object.keys(PASSES))('%s', (name) => expectPass(name, PASSES[name]));
