import { composeCell } from '../compose.js';
import type { Policy } from '../policy/policy.js';
import { sum } from '../statistics.js';
import { GATES, type Gate, type RoundField, recordOf, type Tier } from '../tiers.js';
import { estimateTasks } from './overhead.js';
import type { Run } from './run.js';

/** The most urgent first. Only a finished run that passed what its own grade asked for is right. */
export const FITS = ['not passed', 'too light', 'too heavy', 'lowered', 'not finished', 'right'] as const;
export type Fit = (typeof FITS)[number];

/** The field that limits each gate's rounds. */
export const ROUNDS_FIELD: Record<Gate, RoundField> = {
  requirements: 'requirementsMaxRounds',
  verification: 'codeMaxRounds',
  review: 'codeMaxRounds',
};

/** The most that a plan allows. A gate that it lacks has 0 rounds. */
export interface Allowance {
  members: number;
  tasks: number;
  rounds: Record<Gate, number>;
}

export type Deviation =
  | { kind: 'missing' | 'failed'; gate: Gate }
  | { kind: 'unchecked' }
  | { kind: 'rounds'; gate: Gate; actual: number; allowed: number }
  | { kind: 'members' | 'tasks'; actual: number; allowed: number };

export function allowanceOf(policy: Policy, domain: string, tier: Tier): Allowance {
  const { gates, reviewPolicy, tasks, maxTeam } = composeCell(policy, domain, tier);
  const rounds = recordOf(GATES, (gate) => (gates.includes(gate) ? reviewPolicy[ROUNDS_FIELD[gate]] : 0));
  // A failed round adds its next round, and a repair unless it was about requirements.
  const followUps = sum(gates.map((gate) => (rounds[gate] - 1) * (gate === 'requirements' ? 1 : 2)));
  return { members: maxTeam, tasks: Math.max(tasks.length + followUps, estimateTasks(policy, tier)), rounds };
}

export function deviationsOf(run: Run, allowance: Allowance): Deviation[] {
  const held = (gate: Gate): boolean =>
    run.notDue.includes(gate) || run.checks.some((check) => check.gate === gate && check.result !== 'self');
  const missing = GATES.filter((gate) => allowance.rounds[gate] > 0 && !held(gate)).reverse();
  const failed = GATES.filter((gate) =>
    run.checks.some((check) => check.gate === gate && check.result === 'sent-back' && !check.superseded),
  );
  const unchecked = run.uncheckedChange && allowance.rounds.review > 0 && missing.length === 0;
  const measures = [
    ...GATES.map((gate) => ({
      kind: 'rounds' as const,
      gate,
      actual: run.rounds[gate],
      allowed: allowance.rounds[gate],
    })),
    ...(['members', 'tasks'] as const).map((kind) => ({ kind, actual: run[kind], allowed: allowance[kind] })),
  ];
  return [
    ...failed.map((gate) => ({ kind: 'failed' as const, gate })),
    ...(unchecked ? [{ kind: 'unchecked' as const }] : []),
    ...missing.map((gate) => ({ kind: 'missing' as const, gate })),
    ...measures.filter(({ actual, allowed }) => actual > allowed),
  ];
}

/** A failed or missing gate outweighs any excess: those are the dangerous mistakes. */
export function fitOf({ loweredFrom, unfinished }: Run, deviations: readonly Deviation[]): Fit {
  const has = (kind: Deviation['kind']): boolean => deviations.some((each) => each.kind === kind);
  if (has('failed')) return 'not passed';
  if (has('missing') || has('unchecked')) return 'too light';
  if (deviations.length > 0) return 'too heavy';
  if (loweredFrom) return 'lowered';
  return unfinished ? 'not finished' : 'right';
}
