import { defineConfig } from 'vitest/config';
import { embedded } from './scripts/embedded.mjs';
import { findLavapipe } from './scripts/tools.ts';

/** The files that take longest, on the adapter or in processes of their own. `npm run test:quick` runs all the others. */
const SLOW = [
  'src/{bench,cli/commands}/bench.test.ts',
  'src/check/check.test.ts',
  'src/cli/{main,commands/export,commands/test}.test.ts',
  'src/docs/{ci,commands,snippets}.test.ts',
  'src/engine/{binding,engine,gallery,generics,guard,indirect,layouts,lower,meaning,preprocess,protocol,results,steps,strided,waits}.test.ts',
  'src/export/{gallery,module}.test.ts',
  'src/gpu/execute.test.ts',
  'src/infer/{draft,fit/fit}.test.ts',
  'src/lessons/lessons.test.ts',
  'src/node/{tether,write}.test.ts',
  'src/simulator/{builtins,examples,peers,random-programs,textures}.test.ts',
  'src/timing/modelled.test.ts',
  'src/tune/{safety,tuning}.test.ts',
  'src/verify/{sanitize,tolerance}.test.ts',
];

/** The files with tests that need `shader-f16`, which SwiftShader lacks. `--mode f16` runs those tests on lavapipe. */
const F16 = {
  include: ['src/engine/{f16,structs}.test.ts', 'src/export/page.test.ts', 'src/simulator/builtins.test.ts'],
  testNamePattern: /\bf16\b/i,
  env: findLavapipe() ? { VK_DRIVER_FILES: findLavapipe() } : {},
};

export default defineConfig(({ mode }) => ({
  plugins: [embedded()],
  test: {
    include: ['src/**/*.test.ts'],
    ...(mode === 'f16' ? F16 : { exclude: ['src/engine/f16.test.ts', ...(mode === 'quick' ? SLOW : [])] }),
    maxWorkers: '100%',
    // Dawn reads the real environment, which a worker thread cannot change.
    pool: 'forks',
    // A software adapter on a busy machine is slow, and no test measures time.
    testTimeout: 120_000,
    hookTimeout: 120_000,
  },
}));
