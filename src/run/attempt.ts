import { fingerprint } from '../recovery/hash.js';
import type { Reply } from './agent.js';
import { ensureCheckStarts, type Fault, runCheck } from './check.js';
import type { Job, SeededJob } from './job.js';
import { askAgent, type Request } from './spending.js';
import { changesBetween, pin, seedCommit } from './trees.js';
import { openWorktree, removeWorktrees, type Worktree } from './worktree.js';

export interface Attempt extends Reply {
  tree: string;
  changed: boolean;
  /** Absent when it passed. */
  fault?: Fault;
}

export interface Order extends Request {
  /** The journal's name for the step. */
  key: string;
  /** The files to start from. */
  from: string;
  /** What it means if the agent changes nothing. By default it is a failure. */
  ifUnchanged?: 'passes' | 'is-checked';
}

/** Gives `work` one worktree, which is made only if a step that is not on record asks for it, or asks for a fresh one. */
async function withWorktree<Value>(
  { run, seed }: SeededJob,
  work: (open: (tree: string, options?: { fresh: boolean }) => Promise<Worktree>) => Promise<Value>,
): Promise<Value> {
  let opened: Promise<Worktree> | undefined;
  try {
    return await work((tree, options) => {
      if (!opened || options?.fresh) opened = openWorktree(run, seed, tree);
      return opened;
    });
  } finally {
    if (opened) removeWorktrees(run);
  }
}

/** Copies the user's files as they are, and proves that the check can start on the copy. */
export async function seedJob(job: Job): Promise<SeededJob> {
  const { run, task, journal } = job;
  // Until some work is on record, there is no reason to keep an old copy.
  if (journal.stepCount === 1) journal.forgetSteps();
  const seed = await journal.step('seed', () => pin(run.project, run.id, seedCommit(run.project)));
  const seeded = { ...job, seed };
  if (!run.startedChecks.has(task.check)) {
    await withWorktree(seeded, async (open) => ensureCheckStarts(run, task.check, await open(seed)));
    run.startedChecks.add(task.check);
  }
  return seeded;
}

/** The agent works in a worktree of its own, and then the check runs there. */
export function attempt(job: SeededJob, order: Order): Promise<Attempt> {
  const { run, task, journal } = job;
  return withWorktree(job, async (open) => {
    const work = await journal.step(order.key, async () => {
      const worktree = await open(order.from);
      const reply = await askAgent(job, order, worktree);
      // Taken before the check runs, so that what the check writes is not part of the result.
      const tree = pin(run.project, run.id, worktree.result());
      return { ...reply, tree, changed: changesBetween(run.project, order.from, tree).length > 0 };
    });
    const fault = await journal.step(`${order.key}:check:${fingerprint(task.check)}`, async () => {
      const unjudged = faultBeforeCheck(work, order);
      // An agent that changed only ignored files has changed nothing for the user, whatever the check says there.
      const fresh = !work.changed;
      const found =
        unjudged === 'needs-check' ? await runCheck(run, task.check, await open(work.tree, { fresh })) : unjudged;
      job.note(found ? `${order.step} did not pass (${found.verdict})` : `${order.step} passed`);
      return found;
    });
    return { ...work, fault };
  });
}

function faultBeforeCheck({ end, text, changed }: Attempt, { ifUnchanged }: Order): Fault | 'needs-check' | undefined {
  // Some commands exit with an error after good work, so what a crash leaves is checked.
  if (end !== 'done' && !(end === 'crashed' && changed)) return { verdict: end, output: text };
  if (changed || ifUnchanged === 'is-checked') return 'needs-check';
  return ifUnchanged === 'passes' ? undefined : { verdict: 'no-change', output: 'The agent changed nothing.' };
}

/** Asks an agent about some files. Whatever it changes is thrown away. */
export function consult(job: SeededJob, order: Order): Promise<Reply> {
  return withWorktree(job, (open) =>
    job.journal.step(order.key, async () => askAgent(job, order, await open(order.from))),
  );
}
