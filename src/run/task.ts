import { join } from 'node:path';
import type { RecoveryEntry } from '../recovery/files/sources.js';
import type { DecisionBasis, RecoveryPolicy } from '../recovery/policy.js';
import { appendLedger } from '../storage/ledger.js';
import { makeLocalDir } from '../storage/workspace.js';
import type { Tier } from '../tiers.js';
import { apply, keepForUndo, planApplication } from './apply.js';
import { type CheckedAttempt, seedJob } from './attempt.js';
import { type GateRecord, GateRunner } from './gates.js';
import type { Job, SeededJob } from './job.js';
import { type Work, workUntilPassing } from './recover.js';

export interface TaskResult {
  status: 'applied' | 'unchanged' | 'failed' | 'rejected' | 'conflict' | 'refused';
  tier: Tier;
  attempts: { step: string; passed: boolean; verdict?: string; cost?: number }[];
  gates: GateRecord[];
  /** What chose the recovery, if the first attempt failed. */
  basis?: DecisionBasis;
  paths?: string[];
  /** The file that holds the change, applied or not. */
  patch?: string;
  /** The copy with which `tiergate rescue` takes an applied change back. */
  undo?: string;
  /** Some of the ignored files, and files of other repositories, that the agent changed in vain. */
  leftOut?: string[];
  /** The command that prepared the files on which the check passed. It has not been run on the user's own. */
  setup?: string;
  reason?: string;
  /** The agent's answer, the check's last output, or the open findings. */
  detail?: string;
}

type Ending = Omit<TaskResult, 'attempts' | 'gates' | 'basis'>;

function keepPatch({ run, journal, seed }: SeededJob, tree: string): Pick<Ending, 'paths' | 'patch'> {
  const patch = join(makeLocalDir(run.workspace.localDir, 'patches'), `${journal.id}.patch`);
  run.trees.writePatch(seed, tree, patch);
  return { paths: run.trees.changedPaths(seed, tree), patch };
}

/** Returns why nothing was written, if nothing was. */
function applyResult({ run, task, journal, seed }: SeededJob, tree: string): Promise<string | undefined> {
  return journal.step('apply', async () => {
    const application = planApplication(run.trees, seed, tree);
    if ('conflict' in application) return application.conflict;
    // This is a step of its own, so that after a crash half-way the copy still holds the files from before.
    await journal.step('undo', () => keepForUndo(run.trees, application, `run: ${task.text}`));
    apply(run.trees, application);
    return undefined;
  });
}

/** Why the task failed, with the last change that was made, as it may be worth finishing by hand. */
function afterFailure(job: SeededJob, work: Work): Pick<Ending, 'reason' | 'leftOut' | 'paths' | 'patch'> {
  const attempts = work.attempts.map(([, each]) => each);
  const wasChecked = attempts.some(({ end }) => end === 'done');
  const reason =
    work.stopped ??
    (wasChecked ? 'no attempt passed the check' : 'the agent never finished, so its work was not checked');
  const latest = attempts.findLast(({ changed }) => changed);
  const { leftOut } = attempts.findLast((each) => each.leftOut?.length) ?? {};
  return { reason, leftOut, ...(latest && keepPatch(job, latest.unfinished ?? latest.tree)) };
}

async function deliver(job: SeededJob, gates: GateRunner, work: Work): Promise<Ending> {
  const { tier } = gates.brief;
  const [, last] = work.attempts.at(-1) as [string, CheckedAttempt];
  const leftOut = last.leftOut?.length ? last.leftOut : undefined;
  if (last.fault) return { status: 'failed', tier, detail: last.fault.output, ...afterFailure(job, work) };
  if (job.run.trees.changedPaths(job.seed, last.tree).length === 0)
    return { status: 'unchanged', tier, leftOut, detail: last.text };
  const stop = await gates.pass(last.tree);
  const { tree } = gates;
  const kept = { tier: gates.brief.tier, leftOut, ...keepPatch(job, tree) };
  if (stop) return { ...kept, ...stop };
  const clash = await applyResult(job, tree);
  if (clash) return { ...kept, status: 'conflict', reason: clash };
  return {
    ...kept,
    status: 'applied',
    undo: job.journal.recorded<string>('undo'),
    setup: job.run.settings.setup,
    detail: last.text,
  };
}

async function carryOut(
  unseeded: Job,
  policy: RecoveryPolicy,
): Promise<{ ending: Ending; work?: Work; gates?: GateRecord[] }> {
  const { tier, refusal } = await unseeded.guard.confirm();
  if (refusal) return { ending: { status: 'refused', tier, reason: refusal } };
  const job = await seedJob(unseeded);
  job.note(`${tier}, in the ${job.task.domain} domain`);
  const runner = new GateRunner(job, tier);
  const stop = await runner.freezeRequirements();
  if (stop) return { ending: { tier, ...stop }, gates: runner.log };
  const work = await workUntilPassing(job, runner.brief, policy);
  return { ending: await deliver(job, runner, work), work, gates: runner.log };
}

/** One task of `run`, from its grade to the ledger. */
export async function runTask(job: Job, policy: RecoveryPolicy): Promise<TaskResult> {
  const { ending, work, gates = [] } = await carryOut(job, policy);
  const { status, tier } = ending;
  const { id: task, cost } = job.journal;
  await job.journal.step('ledger', () => {
    const entry: RecoveryEntry = {
      at: Date.now(),
      task,
      tier,
      status,
      cost,
      basis: work?.basis,
      example: work?.example,
    };
    appendLedger(job.run.workspace.localDir, 'recovery', [entry]);
  });
  const attempts = (work?.attempts ?? []).map(([step, each]) => ({
    step,
    passed: !each.fault,
    verdict: each.fault?.verdict,
    cost: each.cost,
  }));
  job.note(status);
  return { ...ending, attempts, gates, basis: work?.basis };
}
