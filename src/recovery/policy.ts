import { InputError } from '../problems.js';
import { type Actions, fixedOrder } from './actions.js';
import { type Breakpoint, breakpointFor, type Calibration, cheapestBreakpoint } from './calibration.js';
import type { FailureSituation } from './examples.js';
import { type Mode, type Planner, planAt, stepsFor } from './plans.js';

export type DecisionBasis = 'fixed-order' | 'fixed-mix' | 'learned' | 'outside-scores';

export const BASES: Record<DecisionBasis, string> = {
  'fixed-order': 'the fixed order (nothing is trained)',
  'fixed-mix': 'the fixed mix of plans',
  learned: 'the learned model',
  'outside-scores': 'the outside scores',
};

interface TrainedPolicy {
  basis: Exclude<DecisionBasis, 'fixed-order'>;
  planner: Planner;
  mode: Mode;
  lambda: number;
  /** Actions that the model never saw, tried last when no λ is in force. */
  untrained?: string[];
}

/** All that a decision needs, with the budget already looked up. */
export type RecoveryPolicy = ({ basis: 'fixed-order'; order: string[] } | TrainedPolicy) & { cap?: number };

export interface Decision {
  /** The first action of the plan, or `give-up`. */
  action: string;
  /** The actions to try in order, stopping at the first success. */
  plan: string[];
  basis: DecisionBasis;
  /** USD. Recovery stops when it has cost this much. */
  cap?: number;
  lambda?: number;
  solveChance?: number;
  expectedCost?: number;
}

export interface PolicySources {
  actions: Actions;
  planner?: Planner;
  calibration?: Calibration;
  budget?: number;
  cap?: number;
}

/** Rounded up, so that the figure shown is itself a budget that can be met. */
export function roundedUp(amount: number): number {
  if (amount === 0) return 0;
  const unit = 10 ** (Math.floor(Math.log10(amount)) - 2);
  return Number(((Math.floor(amount / unit) + 1) * unit).toPrecision(3));
}

export function budgetRefusal(budget: number, smallest: number): InputError {
  return new InputError({
    cause: `a budget of $${budget} cannot be met; the smallest that can is $${roundedUp(smallest)}`,
    remedy: 'Raise the budget, set a lower --cap, or calibrate on more rows.',
  });
}

export function requireBreakpoint(calibration: Calibration, budget: number): Breakpoint {
  const breakpoint = breakpointFor(calibration, budget);
  if (!breakpoint) throw budgetRefusal(budget, cheapestBreakpoint(calibration).budget);
  return breakpoint;
}

export function basisOf({ weights }: Planner): TrainedPolicy['basis'] {
  if (!weights) return 'fixed-mix';
  return weights.success ? 'learned' : 'outside-scores';
}

function lowest(...amounts: (number | undefined)[]): number | undefined {
  return amounts.filter((amount) => amount !== undefined).sort((a, b) => a - b)[0];
}

export function policyOf({ actions, planner, calibration, budget, cap }: PolicySources): RecoveryPolicy {
  // With no calibration, the one sure way to keep the mean within a budget is to keep each task within it.
  if (!planner) return { basis: 'fixed-order', order: fixedOrder(actions), cap: lowest(cap, budget) };
  const trained = { basis: basisOf(planner), planner, mode: calibration?.mode ?? 'sequential' };
  if (!calibration || budget === undefined) {
    const untrained = fixedOrder(actions).filter(
      (name) => trained.mode === 'sequential' && !planner.actions.includes(name),
    );
    return { ...trained, lambda: 0, untrained, cap: lowest(cap, budget) };
  }
  return { ...trained, lambda: requireBreakpoint(calibration, budget).lambda, cap: lowest(cap, calibration.cap) };
}

export function decide(policy: RecoveryPolicy, situation: FailureSituation): Decision {
  const { basis, cap } = policy;
  const named = (plan: string[]): Decision => ({ action: plan[0] ?? 'give-up', plan, basis, cap });
  if (policy.basis === 'fixed-order') return named(policy.order);
  const { planner, mode, lambda, untrained = [] } = policy;
  const { actions, solveChance, expectedCost } = planAt(stepsFor(planner, situation, mode), lambda);
  return { ...named([...actions, ...untrained]), lambda, solveChance, expectedCost };
}
