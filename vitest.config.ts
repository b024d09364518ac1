import { defineConfig } from 'vitest/config';
import { embedded } from './scripts/embedded.mjs';

/** The files that take longest, on the adapter or in processes of their own. `npm run test:quick` runs all the others. */
const SLOW = [
  'src/{bench,cli/commands}/bench.test.ts',
  'src/check/check.test.ts',
  'src/cli/{main,commands/export,commands/test}.test.ts',
  'src/docs/{ci,commands,snippets}.test.ts',
  'src/engine/{binding,engine,gallery,generics,guard,indirect,layouts,lower,meaning,preprocess,protocol,results,steps,strided}.test.ts',
  'src/export/{gallery,module}.test.ts',
  'src/gpu/execute.test.ts',
  'src/infer/{draft,fit/fit}.test.ts',
  'src/lessons/lessons.test.ts',
  'src/node/{tether,write}.test.ts',
  'src/simulator/{builtins,examples,peers,random-programs,textures}.test.ts',
  'src/tune/{safety,tuning}.test.ts',
  'src/verify/{sanitize,tolerance}.test.ts',
];

export default defineConfig(({ mode }) => ({
  plugins: [embedded()],
  test: {
    include: ['src/**/*.test.ts'],
    ...(mode === 'quick' && { exclude: SLOW }),
    maxWorkers: '100%',
    // Dawn reads the real environment, which a worker thread cannot change.
    pool: 'forks',
    // A software adapter on a busy machine is slow, and no test measures time.
    testTimeout: 120_000,
    hookTimeout: 120_000,
  },
}));
