import { gradeTask, type Task } from '../grading/grade.js';
import { gradeNaively } from '../grading/naive.js';
import type { LocatedCase, PolicySource } from '../policy/policy.js';
import type { Tier } from '../tiers.js';
import { examineEach, type Fault, type Invariant } from './check.js';

const FEWEST_GATE_CASES = 18;

export interface CaseInput extends PolicySource {
  /** Another grader to hold to the cases. Default: the policy's own. */
  grader?: (task: Task) => Tier;
}

export function isGateCase({ kind }: LocatedCase): boolean {
  return kind === 'miss-regression';
}

/** Two cases with the same key give the grader the same input. */
export function caseKey({ text, paths = [], commands = [] }: LocatedCase): string {
  return JSON.stringify([text.trim(), paths, commands]);
}

export function quoteCase({ text }: LocatedCase): string {
  const characters = [...text.trim().replace(/\s+/g, ' ')];
  return `"${characters.slice(0, 60).join('')}${characters.length > 60 ? '…' : ''}"`;
}

function* misgraded(each: LocatedCase, { policy, grader }: CaseInput): Generator<Fault> {
  const tier = grader?.(each) ?? gradeTask(policy.grading, each).tier;
  if (tier === each.tier) return;
  yield {
    ...each.position,
    cause: `${quoteCase(each)} is graded ${tier}, and must be ${each.tier}`,
    remedy: 'Run "tiergate grade" on it to see the hits, then mend the vocabulary.',
  };
}

export const missRegression: Invariant<CaseInput> = {
  id: 'miss-regression',
  claim: `at least ${FEWEST_GATE_CASES} heavy tasks that are easy to misread are each exactly T3`,
  run(input) {
    const gate = input.cases.filter(isGateCase);
    const { faults } = examineEach(gate, (each) => {
      if (each.tier === 'T3') return misgraded(each, input);
      const remedy = 'Set tier: T3, or move it to a file of another kind.';
      return [{ ...each.position, cause: `the gate case ${quoteCase(each)} expects ${each.tier}`, remedy }];
    });
    const distinct = new Set(gate.map(caseKey)).size;
    if (distinct < FEWEST_GATE_CASES) {
      faults.push({
        ...(gate[0]?.position ?? input.locate(['levels', 'grading'])),
        cause: `the miss-regression gate has ${distinct} different cases, and needs ${FEWEST_GATE_CASES}`,
        remedy: 'Restore them in orchestration/cases/. "tiergate init" writes the built-in file again if it is gone.',
      });
    }
    const fooled = gate.filter(({ text }) => gradeNaively(input.policy.grading, text) !== 'T3').length;
    return { examined: gate.length, faults, notes: [`a simple keyword rule would grade ${fooled} of them too low`] };
  },
};

function casesOfKind(kind: LocatedCase['kind'], id: string, claim: string): Invariant<CaseInput> {
  return {
    id,
    claim,
    run: (input) =>
      examineEach(
        input.cases.filter((each) => each.kind === kind),
        (each) => misgraded(each, input),
      ),
  };
}

export const falseAlarms = casesOfKind('false-alarm', 'false-alarms', 'light tasks that sound heavy get their tier');
export const ordinaryCases = casesOfKind('ordinary', 'ordinary-cases', 'everyday tasks get their tier');
