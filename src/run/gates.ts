import { isGate } from '../planning/steps.js';
import type { Tier } from '../tiers.js';
import { attempt } from './attempt.js';
import { authorPrompt, type Brief, briefFor } from './brief.js';
import { type GateRecord, type Hearing, hear, type Ruling } from './hearing.js';
import type { SeededJob } from './job.js';
import { changedPaths } from './trees.js';

/** Why a task may go no further. */
interface Stop {
  status: 'rejected' | 'refused';
  reason?: string;
  /** The open findings. */
  detail?: string;
}

interface GatesResult {
  tier: Tier;
  tree: string;
  stop?: Stop;
}

/** Freezes the requirements, if the tier has that gate. They are drawn from the task and the user's files alone. */
export async function withRequirements(job: SeededJob, brief: Brief, log: GateRecord[]): Promise<Brief | Stop> {
  const { requirementsMinRounds: fewest, requirementsMaxRounds: most } = brief.cell.reviewPolicy;
  let earlier: Ruling | undefined;
  for (const step of brief.cell.tasks.filter(({ kind }) => kind === 'requirements')) {
    for (let round = 1; ; round++) {
      earlier = await hear(job, brief, { step, round, tree: job.seed, earlier }, log);
      if (earlier.verdict === 'pass' && round >= Math.min(fewest, most)) break;
      if (earlier.verdict === 'reject' || round >= most) {
        return { status: 'rejected', reason: 'the requirements could not be frozen', detail: earlier.text };
      }
    }
  }
  return { ...brief, requirements: earlier?.text };
}

/** The paths that were changed may raise the tier, and with it call for a person and for requirements. */
async function regraded(
  job: SeededJob,
  brief: Brief,
  tree: string,
  log: GateRecord[],
): Promise<{ brief: Brief; stop?: Stop }> {
  const { tier, refusal } = await job.guard.regrade(changedPaths(job.run.project, job.seed, tree));
  const raised = briefFor(job, tier);
  if (refusal) return { brief: raised, stop: { status: 'refused', reason: refusal } };
  if (tier === brief.tier) return { brief };
  job.note(`with the paths that it changes, it is ${tier}`);
  const next = brief.requirements
    ? { ...raised, requirements: brief.requirements }
    : await withRequirements(job, raised, log);
  return 'status' in next ? { brief: raised, stop: next } : { brief: next };
}

async function firstObjection(
  job: SeededJob,
  brief: Brief,
  hearing: Omit<Hearing, 'step'>,
  log: GateRecord[],
): Promise<Ruling | undefined> {
  for (const step of brief.cell.tasks.filter(({ kind }) => isGate(kind) && kind !== 'requirements')) {
    const ruling = await hear(job, brief, { ...hearing, step }, log);
    if (ruling.verdict !== 'pass') return ruling;
  }
  return undefined;
}

/** The files after a repair of these findings that passes the check, if one does. */
async function repaired(
  job: SeededJob,
  brief: Brief,
  { round, tree }: Omit<Hearing, 'step'>,
  findings: string,
): Promise<string | undefined> {
  let from = tree;
  let failure: string | undefined;
  for (let count = 1; count <= brief.cell.reviewPolicy.maxRepairAttempts; count++) {
    const prompt = authorPrompt(
      job,
      brief,
      `Your change is in the working folder. Repair these findings:\n${findings}`,
      failure,
    );
    const repair = await attempt(job, {
      key: `repair:${round}:${count}`,
      step: 'repair',
      role: brief.role,
      prompt,
      gear: brief.gear,
      from,
    });
    if (!repair.fault) return repair.tree;
    from = repair.tree;
    failure = `Your last repair failed:\n${repair.fault.output}`;
  }
  return undefined;
}

/** Takes a result that passed the check through its tier's gates. After a repair, every gate sees the new files. */
export async function passGates(
  job: SeededJob,
  first: Brief,
  passing: string,
  log: GateRecord[],
): Promise<GatesResult> {
  let [before, tree] = [first, passing];
  let earlier: Ruling | undefined;
  for (let round = 1; ; round++) {
    const { brief, stop } = await regraded(job, before, tree, log);
    const reached = { tier: brief.tier, tree };
    if (stop) return { ...reached, stop };
    const objection = await firstObjection(job, brief, { round, tree, earlier }, log);
    if (!objection) return reached;
    const { gate, verdict, text } = objection;
    const rejected = (reason: string): GatesResult => ({
      ...reached,
      stop: { status: 'rejected', reason, detail: text },
    });
    if (verdict === 'reject') return rejected(`the ${gate} rejected it`);
    if (round >= brief.cell.reviewPolicy.codeMaxRounds)
      return rejected(`the ${gate} did not pass, and its rounds are used up`);
    // An answer with no verdict is no pass, but it gives nothing to repair either.
    const next = verdict ? await repaired(job, brief, { round, tree }, text) : tree;
    if (!next) return rejected(`the ${gate} did not pass, and no repair passed the check`);
    [before, tree, earlier] = [brief, next, objection];
  }
}
