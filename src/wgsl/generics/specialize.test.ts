import { test } from 'vitest';
import { ENVIRONMENT, expectPass } from '../testing.ts';
import { specialize } from './specialize.ts';

test.each(['specialize', 'static-if', 'unroll', 'family'])('%s', (name) =>
  expectPass(name, (module) => specialize(module, ENVIRONMENT).module),
);
