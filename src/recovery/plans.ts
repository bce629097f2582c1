import { mean, sum } from '../statistics.js';
import { type Example, type FailureSituation, isComplete } from './examples.js';
import { type Forecast, type Forecaster, forecast } from './learner.js';

export type Mode = 'sequential' | 'single-step';

/** Actions in order, stopping at the first success. No action at all is giving up. */
export interface RecoveryPlan {
  actions: string[];
  solveChance: number;
  expectedCost: number;
}

export interface Planner extends Forecaster {
  /**
   * Actions tend to fail together. For each set of them, as a bit mask, the chance that all fail is the product of
   * their own chances of failing, raised to this power.
   */
  dependence: number[];
}

/** The plan that is best from `lambda` up to the next step's. */
export interface RecoveryStep {
  lambda: number;
  plan: RecoveryPlan;
}

/** How many rows' worth of belief goes to the actions failing independently. */
const INDEPENDENCE_PRIOR = 20;
/** Failures with one forecast change plan at slightly different λ, so that a budget can buy any blend of two plans. */
const TIE_SPREAD = 0.02;
const GIVE_UP: RecoveryPlan = { actions: [], solveChance: 0, expectedCost: 0 };

function membersOf(set: number, count: number): number[] {
  const members: number[] = [];
  for (let at = 0; at < count; at++) if (set & (1 << at)) members.push(at);
  return members;
}

function allFailAlone(members: readonly number[], { chances }: Forecast): number {
  return members.reduce((product, at) => product * (1 - (chances[at] as number)), 1);
}

function powerThatGives(target: number, products: readonly number[]): number {
  let [low, high] = [0, 4];
  while (high - low > 1e-3) {
    const power = (low + high) / 2;
    if (mean(products.map((product) => product ** power)) > target) low = power;
    else high = power;
  }
  return high;
}

export function fitDependence(forecaster: Forecaster, examples: readonly Example[]): number[] {
  const { actions } = forecaster;
  const complete = examples.filter((example) => isComplete(example, actions));
  const forecasts = complete.map((example) => forecast(forecaster, example));
  return Array.from({ length: 1 << actions.length }, (_, set) => {
    const members = membersOf(set, actions.length);
    if (members.length < 2 || complete.length === 0) return 1;
    const products = forecasts.map((each) => allFailAlone(members, each));
    const failed = complete.map(({ outcomes }) =>
      Number(!members.some((at) => outcomes[actions[at] as string]?.solved)),
    );
    return powerThatGives(
      (sum(failed) + INDEPENDENCE_PRIOR * mean(products)) / (failed.length + INDEPENDENCE_PRIOR),
      products,
    );
  });
}

/** For each set of actions, its cheapest order. A set's chance of success does not depend on the order. */
function sequences({ actions, dependence }: Planner, expected: Forecast): RecoveryPlan[] {
  const plans = [GIVE_UP];
  for (let set = 1; set < 1 << actions.length; set++) {
    const members = membersOf(set, actions.length);
    let solveChance = 1 - allFailAlone(members, expected) ** (dependence[set] as number);
    let best = { before: GIVE_UP, last: 0, cost: Number.POSITIVE_INFINITY };
    for (const last of members) {
      const before = plans[set ^ (1 << last)] as RecoveryPlan;
      const cost = before.expectedCost + (1 - before.solveChance) * (expected.costs[last] as number);
      if (cost <= best.cost) best = { before, last, cost };
      solveChance = Math.max(solveChance, before.solveChance);
    }
    plans.push({
      actions: [...best.before.actions, actions[best.last] as string],
      solveChance,
      expectedCost: best.cost,
    });
  }
  return plans;
}

export function candidatePlans(planner: Planner, situation: FailureSituation, mode: Mode): RecoveryPlan[] {
  const plans = sequences(planner, forecast(planner, situation));
  return mode === 'sequential' ? plans : plans.filter(({ actions }) => actions.length === 1);
}

/** The argmax of chance − λ × cost for every λ ≥ 0, as steps of rising λ. A tie goes to the cheaper plan. */
export function frontier(plans: readonly RecoveryPlan[]): RecoveryStep[] {
  const steps: RecoveryStep[] = [];
  for (const plan of plans.toSorted((a, b) => b.solveChance - a.solveChance || a.expectedCost - b.expectedCost)) {
    if (plan.expectedCost >= (steps.at(-1)?.plan.expectedCost ?? Number.POSITIVE_INFINITY)) continue;
    let lambda = 0;
    for (let last = steps.at(-1); last; last = steps.at(-1)) {
      lambda = (last.plan.solveChance - plan.solveChance) / (last.plan.expectedCost - plan.expectedCost);
      if (lambda > last.lambda) break;
      steps.pop();
    }
    steps.push({ lambda, plan });
  }
  return steps;
}

export function stepsFor(planner: Planner, situation: FailureSituation, mode: Mode): RecoveryStep[] {
  const stretch = 1 + TIE_SPREAD * (situation.draw - 0.5);
  return frontier(candidatePlans(planner, situation, mode)).map(({ lambda, plan }) => ({
    lambda: lambda * stretch,
    plan,
  }));
}

export function planAt(steps: readonly RecoveryStep[], lambda: number): RecoveryPlan {
  return steps.findLast((step) => step.lambda <= lambda)?.plan ?? GIVE_UP;
}
