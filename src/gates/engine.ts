import type { Cell } from '../compose.js';
import { plural } from '../format.js';
import { GATES, type Gate, recordOf } from '../tiers.js';
import type { GateFinding, Report, Verdict } from './report.js';

export interface GateProgress {
  started: number;
  ended: number;
  verdict?: Verdict;
  /** The gate is satisfied. A change to the files takes this back, except from the requirements. */
  passed: boolean;
  /** The failures in a row on the same files. A repair lies between each two. */
  failures: number;
  findings: GateFinding[];
  /** The files have changed since the last round began. */
  changed?: boolean;
}

export type Progress = Record<Gate, GateProgress>;

/** What the engine reads of a cell. */
export type GateRules = Pick<Cell, 'gates' | 'reviewPolicy'>;

export type NextStep =
  { kind: 'done' } | { kind: 'run' | 'repair'; gate: Gate } | { kind: 'escalate'; gate: Gate; cause: string };

export function noProgress(): Progress {
  return recordOf(GATES, () => ({ started: 0, ended: 0, passed: false, failures: 0, findings: [] }));
}

export function roundLimit({ reviewPolicy }: GateRules, gate: Gate): number {
  return gate === 'requirements' ? reviewPolicy.requirementsMaxRounds : reviewPolicy.codeMaxRounds;
}

/** Why the gate has failed in a way that no further round or repair may mend, if it has. */
export function finalFailure(rules: GateRules, progress: Progress, gate: Gate): string | undefined {
  const { verdict, failures } = progress[gate];
  const { maxRepairAttempts } = rules.reviewPolicy;
  if (verdict === 'reject') return `the ${gate} rejected the work`;
  if (gate === 'requirements' || failures <= maxRepairAttempts) return undefined;
  return `the tier allows ${plural(maxRepairAttempts, 'repair')} of the same findings, and the ${gate} still fails`;
}

/** Why no further round of the gate may start, if none may. */
export function whyNoRound(rules: GateRules, progress: Progress, gate: Gate): string | undefined {
  const limit = roundLimit(rules, gate);
  const usedUp = `the tier allows ${plural(limit, `${gate} round`)}, and none is left`;
  return finalFailure(rules, progress, gate) ?? (progress[gate].started >= limit ? usedUp : undefined);
}

/** The gates that have not passed, in the order in which they run. */
export function gatesLeft({ gates }: GateRules, progress: Progress): Gate[] {
  return GATES.filter((gate) => gates.includes(gate) && !progress[gate].passed);
}

/** The one rule by which the guard, `run` and the adapters take a task through its gates. */
export function nextStep(rules: GateRules, progress: Progress): NextStep {
  const left = gatesLeft(rules, progress);
  const [gate] = left;
  if (!gate) return { kind: 'done' };
  // A report with no verdict gives nothing to repair, and requirements are redrafted by their next round.
  const repairs = gate !== 'requirements' && progress[gate].verdict === 'needs_revision' && !progress[gate].changed;
  // A repair sends the work through every closing gate again, so each of them needs a round to spare.
  for (const each of repairs ? gatesLeft(rules, afterChange(progress)) : left) {
    const cause = whyNoRound(rules, progress, each);
    if (cause) return { kind: 'escalate', gate: left.includes(each) ? each : gate, cause };
  }
  return { kind: repairs ? 'repair' : 'run', gate };
}

function withGate(progress: Progress, gate: Gate, update: Partial<GateProgress>): Progress {
  return { ...progress, [gate]: { ...progress[gate], ...update } };
}

/** Two reviewers never word a finding alike, so findings are the same while they lie in the same file. */
function recur(earlier: readonly GateFinding[], now: readonly GateFinding[]): boolean {
  const fileOf = ({ text }: GateFinding): string | undefined => /^[^\s:]+(?=:)/.exec(text)?.[0];
  return now.length === 0 || now.some((finding) => earlier.some((each) => fileOf(each) === fileOf(finding)));
}

export function afterRound(rules: GateRules, progress: Progress, gate: Gate, { verdict, findings }: Report): Progress {
  const before = progress[gate];
  const ended = before.ended + 1;
  const fewest = gate === 'requirements' ? rules.reviewPolicy.requirementsMinRounds : 1;
  const passed = verdict === 'pass' && ended >= Math.min(fewest, roundLimit(rules, gate));
  const failures = verdict === 'pass' ? 0 : recur(before.findings, findings) ? before.failures + 1 : 1;
  const judged = verdict && { findings, failures };
  const started = Math.max(before.started, ended);
  return withGate(progress, gate, { started, ended, verdict, passed, changed: false, ...judged });
}

/** A verdict stands only for the files that it was given on. Frozen requirements stay frozen. */
export function afterChange(progress: Progress, gates: readonly Gate[] = GATES): Progress {
  return recordOf(GATES, (gate) =>
    gate === 'requirements' || !gates.includes(gate)
      ? progress[gate]
      : { ...progress[gate], passed: false, changed: true },
  );
}

/** A repair that fails the task's own check is used up, although no gate sees it. */
export function afterFailedRepair(progress: Progress, gate: Gate): Progress {
  return withGate(progress, gate, { failures: progress[gate].failures + 1 });
}
