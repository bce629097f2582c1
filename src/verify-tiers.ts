import type { Evidence } from './catches/evidence.schema.js';
import { type Composition, compose } from './compose.js';
import { freshness } from './emitting/freshness.js';
import type { EmittedFile, Exporters } from './hosts/emitted.js';
import { actionCases } from './invariants/actions.js';
import { checksAgainst } from './invariants/base.js';
import { recorded } from './invariants/baseline.js';
import { budgetsRise } from './invariants/budgets.js';
import { type CaseInput, falseAlarms, missRegression, ordinaryCases } from './invariants/cases.js';
import { listChanges, type PolicyChange } from './invariants/changes.js';
import { distinctFaults, type Finding, type Invariant } from './invariants/check.js';
import { gateEvidence, type SourceWithEvidence } from './invariants/evidence.js';
import { confirmation, gatesStaffed, heavyTiers, independence, lightTiers, monotonic } from './invariants/gates.js';
import { defaultTier, graderSettings, negationPhrases } from './invariants/grader.js';
import { keywordsReach } from './invariants/keywords.js';
import { policyEdits } from './invariants/policy-edits.js';
import { coverage, floors, minRule, validRounds } from './invariants/rounds.js';
import { decisionsHold, realCodeReviewed, type SettlingInput, sizesInOrder } from './invariants/settling.js';
import { PRECONDITIONS } from './invariants/soundness.js';
import type { PolicySource } from './policy/policy.js';
import { POLICY_FOLDER } from './policy-folder.js';

export interface VerifyOptions extends Pick<CaseInput, 'grader'>, Pick<SettlingInput, 'settler'> {
  /** The composition to hold to the policy. Default: what the composer gives now. */
  composition?: Composition;
  /** The files under `state/`. Without them, freshness is not checked. */
  stored?: readonly EmittedFile[];
  /** The hosts whose files are among them. */
  exporters?: Exporters;
  /** What each gate has caught, as `audit --runs` saved it. Without it, no gate is held in place by its record. */
  evidence?: Evidence;
  /** Where the policy root lies in its project, with `/` between folders. Default: `.tiergate`. */
  folder?: string;
}

export interface CheckResult {
  id: string;
  claim: string;
  /** A check is skipped when the policy does not compose, which another check reports. */
  status: 'passed' | 'failed' | 'skipped';
  examined: number;
  notes?: string[];
}

export interface Verification {
  version: 1;
  ok: boolean;
  checks: CheckResult[];
  findings: Finding[];
  /** Present after a comparison with a base. */
  changes?: PolicyChange[];
}

interface CheckRun {
  result: CheckResult;
  findings: Finding[];
}

const CELL_CHECKS = [
  minRule,
  validRounds,
  floors,
  lightTiers,
  confirmation,
  heavyTiers,
  gatesStaffed,
  independence,
  monotonic,
  budgetsRise,
];
const GRADER_CHECKS = [
  defaultTier,
  graderSettings,
  negationPhrases,
  keywordsReach,
  missRegression,
  falseAlarms,
  ordinaryCases,
  actionCases,
];

function runChecks<Input>(checks: readonly Invariant<Input>[], input: Input | undefined): CheckRun[] {
  return checks.map(({ id, claim, run }) => {
    if (input === undefined) return { result: { id, claim, status: 'skipped', examined: 0 }, findings: [] };
    const { examined, faults, notes } = run(input);
    const findings = distinctFaults(faults).map((fault) => ({ check: id, ...fault }));
    return { result: { id, claim, status: findings.length > 0 ? 'failed' : 'passed', examined, notes }, findings };
  });
}

function allPassed(runs: readonly CheckRun[]): boolean {
  return runs.every(({ result }) => result.status === 'passed');
}

function conclude(runs: readonly CheckRun[]): Verification {
  const findings = runs.flatMap((run) => run.findings);
  return { version: 1, ok: allPassed(runs), checks: runs.map(({ result }) => result), findings };
}

/** Checks every cell, keyword and case. Files in the findings are relative to the policy root. */
export function verifyTiers(source: PolicySource, options: VerifyOptions = {}): Verification {
  const { composition, stored, exporters = {}, grader, settler, evidence, folder = POLICY_FOLDER } = options;
  const preconditions = runChecks(PRECONDITIONS, source);
  const subject = allPassed(preconditions)
    ? { ...source, composition: composition ?? compose(source.policy) }
    : undefined;
  const covered = runChecks([coverage], subject);
  return conclude([
    ...preconditions,
    ...runChecks([recorded], source),
    ...covered,
    ...runChecks(
      [...CELL_CHECKS, ...(stored ? [freshness(stored, exporters)] : [])],
      allPassed(covered) ? subject : undefined,
    ),
    ...runChecks<CaseInput>(GRADER_CHECKS, { ...source, grader }),
    ...runChecks([realCodeReviewed, decisionsHold, sizesInOrder], { ...source, settler }),
    ...runChecks([policyEdits], { ...source, folder }),
    ...runChecks(evidence ? [gateEvidence] : [], evidence && { ...source, evidence }),
  ]);
}

/** Adds to a verification what changed since an earlier policy, and fails it if a safeguard was weakened. */
export function compareWithBase(
  verification: Verification,
  source: SourceWithEvidence,
  base: SourceWithEvidence,
): Verification {
  const { ok, checks, findings } = conclude(runChecks(checksAgainst(base), source));
  return {
    ...verification,
    ok: verification.ok && ok,
    checks: [...verification.checks, ...checks],
    findings: [...verification.findings, ...findings],
    changes: listChanges(base, source),
  };
}
