import { availableParallelism } from 'node:os';
import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['test/**/*.test.ts'],
    globalSetup: 'test/support/bundle-pi.ts',
    testTimeout: 60_000,
    hookTimeout: 60_000,
    // A worker often waits for a child process or a timer, so one more than the cores keeps them busy.
    maxWorkers: availableParallelism() + 1,
    // A worker loads the source once for all its files, so a test must undo what it changes in the process.
    isolate: false,
    unstubEnvs: true,
  },
});
