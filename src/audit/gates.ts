import { GATES, type Gate, TIERS, type Tier } from '../tiers.js';
import { isLight } from './evidence.js';
import type { Catch, Evidence } from './evidence.schema.js';
import { type CheckResult, countFindings, type Findings, type Run, totalFindings } from './run.js';

export interface GateVerdict {
  gate: Gate;
  verdict: 'keep' | 'demote' | 'no evidence';
  /** Independent checks with a known result, in the records that were read. */
  fired: number;
  firedAt: Tier[];
  /** Saved ones too, whose records may be gone. */
  catches: (Catch & { possibleUnderGrading: boolean })[];
  findings: Findings;
  /** Low and medium findings that a pass left open, and that changed no result. */
  remarks: number;
  /** Not counted: checks by the work's own author, and checks whose result is not recorded. */
  selfChecks: number;
  unreadable: number;
  /** With `demote`: the highest rate of catches that `fired` clean checks leave possible, at 95% confidence. */
  catchRateUpTo?: number;
}

function judgeGate(gate: Gate, evidence: Evidence, runs: readonly Run[], since: number): GateVerdict {
  const checks = runs.flatMap(({ tier, checks }) =>
    checks.filter((check) => check.gate === gate && check.at >= since).map((check) => ({ ...check, tier })),
  );
  const ending = (...results: CheckResult[]): typeof checks => checks.filter(({ result }) => results.includes(result));
  const fired = ending('caught', 'passed');
  const catches = (evidence.gates[gate]?.catches ?? []).filter(({ at }) => at >= since);
  const verdict = catches.length > 0 ? 'keep' : fired.length > 0 ? 'demote' : 'no evidence';
  return {
    gate,
    verdict,
    fired: fired.length,
    firedAt: TIERS.filter((tier) => fired.some((check) => check.tier === tier)),
    catches: catches.map((each) => ({ ...each, possibleUnderGrading: isLight(each.tier) })),
    findings: totalFindings(catches),
    remarks: countFindings(totalFindings(ending('passed'))),
    selfChecks: ending('self').length,
    unreadable: ending('unknown').length,
    catchRateUpTo: verdict === 'demote' ? 1 - 0.05 ** (1 / fired.length) : undefined,
  };
}

/** Has each gate ever changed a decision? `evidence` already holds the catches of `runs`. */
export function judgeGates(evidence: Evidence, runs: readonly Run[], since = 0): GateVerdict[] {
  // A second checkout holds the same run again, which is no more evidence.
  const distinct = new Map(runs.map((run) => [`${run.id}\0${run.session}\0${run.startedAt}`, run]));
  return GATES.map((gate) => judgeGate(gate, evidence, [...distinct.values()], since));
}
