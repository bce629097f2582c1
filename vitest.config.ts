import { availableParallelism } from 'node:os';
import { defineConfig } from 'vitest/config';
import { BaseSequencer, type TestSpecification } from 'vitest/node';

const START_MANY_PROCESSES = /\/test\/(rescue|run|gates|guard|cli|docs|audit)\//;

/** To start a process costs twice as much once a worker's memory has grown, so the files that start many go first. */
class ProcessesFirst extends BaseSequencer {
  override async sort(files: TestSpecification[]): Promise<TestSpecification[]> {
    const rank = ({ moduleId }: TestSpecification): number => (START_MANY_PROCESSES.test(moduleId) ? 0 : 1);
    return (await super.sort(files)).sort((one, other) => rank(one) - rank(other));
  }
}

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
    sequence: { sequencer: ProcessesFirst },
  },
});
