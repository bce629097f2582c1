import { GATES, type Gate, TIERS, type Tier } from '../tiers.js';
import { isLight } from './evidence.js';
import type { Catch, Evidence } from './evidence.schema.js';
import { type CheckResult, countFindings, type Findings, type GateCheck, type Run, totalFindings } from './run.js';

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
  const counts = (check: GateCheck, ...results: CheckResult[]): boolean =>
    check.gate === gate && check.at >= since && results.includes(check.result);
  const firedIn = ({ checks }: Run): boolean => checks.some((check) => counts(check, 'caught', 'passed'));
  const checks = runs.flatMap((run) => run.checks);
  const ending = (...results: CheckResult[]): GateCheck[] => checks.filter((check) => counts(check, ...results));
  const fired = ending('caught', 'passed');
  const catches = (evidence.gates[gate]?.catches ?? []).filter(({ at }) => at >= since);
  const verdict = catches.length > 0 ? 'keep' : fired.length > 0 ? 'demote' : 'no evidence';
  return {
    gate,
    verdict,
    fired: fired.length,
    firedAt: TIERS.filter((tier) => runs.some((run) => run.tier === tier && firedIn(run))),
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
  const checked = runs.filter(({ checks }) => checks.length > 0);
  const distinct = new Map(checked.map((run) => [`${run.id}\0${run.session}\0${run.startedAt}`, run]));
  return GATES.map((gate) => judgeGate(gate, evidence, [...distinct.values()], since));
}
