import { join } from 'node:path';
import { sum } from '../statistics.js';
import { checkpointFolder, claim, removeCheckpoints } from './checkpoints.js';
import { GuardLink } from './guard-link.js';
import { Interruption } from './interruption.js';
import type { ActiveRun, Job, RunTask } from './job.js';
import { Journal } from './journal.js';
import { removeWorktrees } from './worktree.js';

const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

interface Unfinished {
  status: 'paused' | 'waiting' | 'pending';
  reason?: string;
}

export type TaskReport<Result> = (Result | Unfinished) & { id: string | number; cost: number };

export interface BatchReport<Result> {
  id: string;
  status: 'finished' | 'paused' | 'waiting';
  /** USD, over all resumptions. */
  cost: number;
  /** Whether some agent ran at no known cost, which `cost` then leaves out. */
  unpriced: boolean;
  tasks: TaskReport<Result>[];
}

async function finishOrInterrupt<Result>(job: Job, work: (job: Job) => Promise<Result>): Promise<Result | Unfinished> {
  try {
    return await job.journal.step('result', async () => {
      const result = await work(job);
      await job.guard.finish();
      return result;
    });
  } catch (error) {
    if (error instanceof Interruption) return { status: error.status, reason: error.message };
    throw error;
  }
}

/** Works through the tasks in order, each from its checkpoint, until they are done or one pauses the run. */
export async function runBatch<Result extends { status: string }>(
  run: ActiveRun,
  tasks: readonly RunTask[],
  work: (job: Job) => Promise<Result>,
  onProgress: (message: string) => void,
): Promise<BatchReport<Result>> {
  const folder = checkpointFolder(run.workspace.localDir, run.id);
  const jobs = tasks.map((task, at) => ({
    run,
    task,
    journal: new Journal(join(folder, `${task.key}.json`)),
    guard: new GuardLink(run.workspace, task.text),
    note: (message: string) => onProgress(tasks.length > 1 ? `[${at + 1}/${tasks.length}] ${message}` : message),
  }));
  run.spent = sum(jobs.map(({ journal }) => journal.cost));
  const reports: TaskReport<Result>[] = [];
  let status: BatchReport<Result>['status'] = 'finished';
  for (const [at, job] of jobs.entries()) {
    const isSkipped: boolean = status === 'paused' && !job.journal.has('result');
    const result: Result | Unfinished = isSkipped ? { status: 'pending' } : await finishOrInterrupt(job, work);
    if (result.status === 'paused' || result.status === 'waiting') status = result.status;
    reports.push({ id: job.task.id ?? at + 1, ...result, cost: job.journal.cost });
  }
  return { id: run.id, status, cost: run.spent, unpriced: run.unpriced ?? false, tasks: reports };
}

/** Does `work` as the run's only process, with no worktree left from before, or after a signal. */
export async function owning(run: ActiveRun, work: () => Promise<void>): Promise<void> {
  const release = claim(checkpointFolder(run.workspace.localDir, run.id));
  const leave = (signal: NodeJS.Signals): void => {
    removeWorktrees(run);
    release();
    process.kill(process.pid, signal);
  };
  for (const signal of SIGNALS) process.once(signal, leave);
  try {
    removeWorktrees(run);
    await work();
  } finally {
    for (const signal of SIGNALS) process.off(signal, leave);
    release();
  }
}

export function forgetRun(run: ActiveRun): void {
  removeCheckpoints(run.workspace.localDir, run.id);
  run.trees.drop();
}
