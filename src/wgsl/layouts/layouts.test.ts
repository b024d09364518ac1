import { test } from 'vitest';
import { specialize } from '../generics/specialize.ts';
import { ENVIRONMENT, expectPass } from '../testing.ts';
import { expandAccessors } from './accessors.ts';

test.each(['accessors', 'create', 'run-time'])('%s', (name) =>
  expectPass(name, (written) => {
    const { module, environment } = expandAccessors(written, ENVIRONMENT);
    return specialize(module, environment).module;
  }),
);
