import { defineConfig } from 'vitest/config';

// No case depends on a clock. The limit only ends a host that hangs, so it is far above what a busy machine needs.
export default defineConfig({
  test: { include: ['test/conformance/**/*.suite.ts'], testTimeout: 300_000, maxWorkers: 2, reporters: 'verbose' },
});
