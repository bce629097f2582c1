import { paragraphs } from '../format.js';
import { fingerprint } from '../recovery/hash.js';
import type { AgentReply } from './agent.js';
import { watchChanges } from './changes.js';
import { type AttemptFault, ensureCheckStarts, runCheck } from './check.js';
import type { Job, SeededJob } from './job.js';
import { type AgentRequest, askAgent } from './spending.js';
import { inWorktree } from './worktree.js';

export interface CheckedAttempt extends AgentReply {
  /** The files that a next attempt may build on. */
  tree: string;
  changed: boolean;
  /** The files as an agent that did not finish left them. */
  unfinished?: string;
  leftOut?: string[];
  /** Absent when it passed. */
  fault?: AttemptFault;
}

export interface Order extends AgentRequest {
  /** The journal's name for the step. */
  key: string;
  /** The files to start from. */
  from: string;
  /** What it means if the agent changes nothing. By default it is a failure. */
  ifUnchanged?: 'passes' | 'is-checked';
}

/** Copies the user's files as they are, and proves that the check can start on the copy. */
export async function seedJob(job: Job): Promise<SeededJob> {
  const { run, task, journal } = job;
  // Until some work is on record, there is no reason to keep an old copy.
  if (journal.stepCount === 1) journal.forgetSteps();
  const seed = await journal.step('seed', () => run.trees.seed());
  if (!run.startedChecks.has(task.check)) {
    await inWorktree(run, seed, seed, (worktree) => ensureCheckStarts(run, task.check, worktree));
    run.startedChecks.add(task.check);
  }
  return { ...job, seed };
}

/** The check gets a fresh worktree that holds only the result, so what passes is exactly what would be applied. */
async function faultOf(
  { run, task, seed }: SeededJob,
  work: CheckedAttempt,
  { ifUnchanged }: Order,
): Promise<AttemptFault | undefined> {
  if (work.end !== 'done') return { verdict: work.end, output: work.text };
  if (!work.changed && ifUnchanged === 'passes') return undefined;
  const fault =
    work.changed || ifUnchanged === 'is-checked'
      ? await inWorktree(run, seed, work.tree, (worktree) => runCheck(run, task.check, worktree))
      : { verdict: 'no-change', output: 'The agent changed nothing.' };
  if (!fault || !work.leftOut?.length) return fault;
  const note = `Changes to ignored files and to other repositories are left out: ${work.leftOut.join(', ')}`;
  return { ...fault, output: paragraphs(fault.output, note) };
}

/** The agent works in a worktree of its own, and then its result is checked. */
export async function attempt(job: SeededJob, order: Order): Promise<CheckedAttempt> {
  const { run, task, journal, seed } = job;
  const work = await journal.step(order.key, () =>
    inWorktree(run, seed, order.from, async (worktree): Promise<CheckedAttempt> => {
      const changesSince = watchChanges(run, worktree);
      const reply = await askAgent(job, order, worktree);
      const changes = changesSince();
      return { ...reply, ...changes, changed: run.trees.changedPaths(order.from, changes.tree).length > 0 };
    }),
  );
  const fault = await journal.step(`${order.key}:check:${fingerprint(task.check)}`, async () => {
    const found = await faultOf(job, work, order);
    job.note(found ? `${order.step} did not pass (${found.verdict})` : `${order.step} passed`);
    return found;
  });
  if (work.end === 'done') return { ...work, fault };
  // An agent that was cut short may have left a file half written, which no check need notice. Nothing builds on that.
  return { ...work, tree: order.from, unfinished: work.tree, fault: await faultOf(job, work, order) };
}

/** Asks an agent about some files. Whatever it changes is thrown away. */
export function consult(job: SeededJob, order: Order): Promise<AgentReply> {
  return job.journal.step(order.key, () =>
    inWorktree(job.run, job.seed, order.from, (worktree) => askAgent(job, order, worktree)),
  );
}
