import type { Catch, Evidence } from '../catches/evidence.schema.js';
import { type Findings, totalFindings } from '../catches/findings.js';
import { GATES, type Gate, isLight, recordOf, TIERS, type Tier } from '../tiers.js';
import type { Run } from './run.js';

/** Fewer clean runs than this show nothing: after five, a gate could still catch a fault in 45% of them. */
export const FEWEST_CLEAN_RUNS = 5;

export interface GateVerdict {
  gate: Gate;
  verdict: 'keep' | 'demote' | 'no evidence';
  /** Independent checks with a known result, in the records that were read. */
  fired: number;
  /** The tiers at which it fired in enough runs to judge it. */
  firedAt: Tier[];
  /** It caught nothing, and is kept because `verify-tiers` allows no lighter gate. */
  required?: true;
  /** Saved ones too, whose records may be gone. */
  catches: (Catch & { possibleUnderGrading: boolean })[];
  findings: Findings;
  /** How many of the catches sent the work back. */
  sentBack: number;
  /** Saved catches from before the period. They hold the gate in its tiers whatever the verdict. */
  earlierCatches: number;
  /** Not counted: checks by the work's own author, and checks whose result is not recorded. */
  selfChecks: number;
  unreadable: number;
  /** With `demote`: the highest rate of catches that `fired` clean checks leave possible, at 95% confidence. */
  catchRateUpTo?: number;
}

function judgeGate(gate: Gate, evidence: Evidence, runs: readonly Run[], since: number): GateVerdict {
  const counts = { fired: 0, selfChecks: 0, unreadable: 0 };
  const runsAt = recordOf(TIERS, () => 0);
  for (const { tier, checks } of runs) {
    const before = counts.fired;
    for (const { result } of checks.filter((check) => check.gate === gate && check.at >= since)) {
      const count = result === 'self' ? 'selfChecks' : result === 'unknown' ? 'unreadable' : 'fired';
      counts[count]++;
    }
    if (counts.fired > before) runsAt[tier]++;
  }
  const firedAt = TIERS.filter((tier) => runsAt[tier] >= FEWEST_CLEAN_RUNS);
  const saved = evidence.gates[gate]?.catches ?? [];
  const catches = saved.filter(({ at }) => at >= since);
  const verdict = catches.length > 0 ? 'keep' : firedAt.length > 0 ? 'demote' : 'no evidence';
  return {
    gate,
    verdict,
    ...counts,
    firedAt,
    catches: catches.map((each) => ({ ...each, possibleUnderGrading: isLight(each.tier) })),
    findings: totalFindings(catches),
    sentBack: catches.filter(({ sentBack }) => sentBack).length,
    earlierCatches: saved.length - catches.length,
    catchRateUpTo: verdict === 'demote' ? 1 - 0.05 ** (1 / counts.fired) : undefined,
  };
}

/** A second checkout holds a team's record again, which is no more evidence. The copy that got furthest counts. */
function withoutCopies(runs: readonly Run[]): Run[] {
  const isTeam = ({ source }: Run): boolean => source === 'agent-teams';
  const teams = runs.filter(isTeam).sort((a, b) => a.checks.length - b.checks.length);
  const distinct = new Map(teams.map((run) => [`${run.id}\0${run.session}\0${run.startedAt}`, run]));
  return runs.filter((run) => !isTeam(run)).concat([...distinct.values()]);
}

/** Has each gate ever caught anything? `evidence` already holds the catches of `runs`. */
export function judgeGates(evidence: Evidence, runs: readonly Run[], since = 0): GateVerdict[] {
  const distinct = withoutCopies(runs);
  return GATES.map((gate) => judgeGate(gate, evidence, distinct, since));
}
