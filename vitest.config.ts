import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['src/**/*.test.ts'],
    // Dawn reads the real environment, which a worker thread cannot change.
    pool: 'forks',
    // A software adapter on a busy machine is slow, and no test measures time.
    testTimeout: 120_000,
    hookTimeout: 120_000,
  },
});
