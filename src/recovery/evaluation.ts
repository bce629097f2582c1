import { InputError } from '../problems.js';
import { deviation, largest, mean } from '../statistics.js';
import { breakpointFor, calibrate, cheapestBreakpoint } from './calibration.js';
import { type ActionOutcome, type Example, replay } from './examples.js';
import { isFastSlow, type RoutingQuality, routingQuality } from './fast-slow.js';
import { averageForecast } from './learner.js';
import { frontier, type Mode, type Planner, planAt, stepsFor } from './plans.js';
import { budgetRefusal } from './policy.js';
import { nthSplit, type Split } from './splits.js';
import { fitCandidates, type TrainingOptions } from './training.js';

export interface EvaluationOptions extends TrainingOptions {
  budget: number;
  cap?: number;
  splits: number;
}

export interface Performance {
  solveRate: number;
  /** USD a failure. */
  meanCost: number;
}

export interface PolicyResult extends Performance {
  /** Standard deviations over the splits. */
  solveRateSpread: number;
  meanCostSpread: number;
  /** Of a calibrated policy: the splits in which no λ kept the budget, where it took its cheapest. */
  refusedSplits?: number;
}

export interface Evaluation {
  rows: number;
  groups: number;
  splits: number;
  seed: number;
  budget: number;
  actions: string[];
  /** `tiergate` is what `run` would use: `sequential` where it won on validation rows, else `fixed-mix`. */
  policies: Record<string, PolicyResult>;
  /** The splits in which the learned model was kept. */
  learnedSplits: number;
  /** `tiergate` on the test rows at other budgets, rising. */
  curve: (Performance & { budget: number })[];
  /** Of fast/slow outcomes: the one-shot router, trained on all but the test rows. */
  fastSlow?: RoutingQuality;
}

interface Trial extends Performance {
  /** Set when the budget was refused: the smallest that was not. */
  smallestBudget?: number;
}

interface SplitResult {
  policies: Record<string, Trial>;
  learned: boolean;
  curve: Trial[];
}

const FEWEST_GROUPS = 10;
const CURVE_POINTS = 20;

function performanceOf(outcomes: readonly ActionOutcome[]): Performance {
  return {
    solveRate: mean(outcomes.map(({ solved }) => Number(solved))),
    meanCost: mean(outcomes.map(({ cost }) => cost)),
  };
}

/** Knows every outcome: it pays for the cheapest success, and nothing where there is none. */
function oracle(example: Example, actions: readonly string[]): ActionOutcome {
  const successes = actions.map((action) => replay([action], example)).filter(({ solved }) => solved);
  return successes.sort((a, b) => a.cost - b.cost)[0] ?? { solved: false, cost: 0 };
}

/** The best blend of single actions, or of giving up, at this cost. It is chosen with hindsight, to its advantage. */
function randomMix(singles: readonly Performance[], meanCost: number): Performance {
  const points = [{ solveRate: 0, meanCost: 0 }, ...singles];
  const hull = frontier(
    points.map((point) => ({ actions: [], solveChance: point.solveRate, expectedCost: point.meanCost })),
  );
  const at = hull.findIndex(({ plan }) => plan.expectedCost <= meanCost);
  const { lambda, plan } = hull[at] as (typeof hull)[number];
  return { solveRate: plan.solveChance + lambda * (meanCost - plan.expectedCost), meanCost };
}

/** The usual first try and then the dearest action. */
function cascadeOf(actions: readonly string[], costs: readonly number[]): string[] {
  const byCost = actions.toSorted(
    (a, b) => (costs[actions.indexOf(a)] as number) - (costs[actions.indexOf(b)] as number),
  );
  const first = actions.includes('reflect') ? 'reflect' : byCost[0];
  const last = actions.includes('escalate') ? 'escalate' : byCost.at(-1);
  return [...new Set([first, last])] as string[];
}

function evaluateSplit(
  { training, held, test }: Split,
  actions: string[],
  options: EvaluationOptions,
  curveBudgets: readonly number[],
): SplitResult {
  const candidates = fitCandidates(training, actions, options);
  const cap = options.cap ?? candidates.dearest;
  const calibrated = (planner: Planner, mode: Mode): ((budget: number) => Trial) => {
    const calibration = calibrate(planner, held, mode, cap);
    const cheapest = cheapestBreakpoint(calibration);
    const trials = test.map((example) => ({ example, steps: stepsFor(planner, example, mode) }));
    return (budget) => {
      const found = breakpointFor(calibration, budget);
      const outcomes = trials.map(({ example, steps }) => {
        const plan = planAt(steps, (found ?? cheapest).lambda).actions;
        // A row that passes a cap which the user did not ask for is lost, yet charged in full, as the baselines are.
        return { solved: replay(plan, example, cap).solved, cost: replay(plan, example, options.cap).cost };
      });
      return { ...performanceOf(outcomes), smallestBudget: found ? undefined : cheapest.budget };
    };
  };
  const routers = {
    learned: calibrated(candidates.learned, 'sequential'),
    fixedMix: calibrated(candidates.fixedMix, 'sequential'),
  };
  const always = (plan: readonly string[]): Performance => performanceOf(test.map((example) => replay(plan, example)));
  const singles = Object.fromEntries(actions.map((action) => [`always-${action}`, always([action])]));
  const tiergate = routers[candidates.kept](options.budget);
  return {
    policies: {
      ...singles,
      cascade: always(cascadeOf(actions, candidates.fixedMix.average.costs)),
      'random-mix': randomMix(Object.values(singles), tiergate.meanCost),
      'single-step': calibrated(candidates.learned, 'single-step')(options.budget),
      'fixed-mix': routers.fixedMix(options.budget),
      sequential: routers.learned(options.budget),
      tiergate,
      oracle: performanceOf(test.map((example) => oracle(example, actions))),
    },
    learned: candidates.kept === 'learned',
    curve: curveBudgets.map(routers[candidates.kept]),
  };
}

function summarise(trials: readonly Trial[]): PolicyResult {
  const [rates, costs] = [trials.map(({ solveRate }) => solveRate), trials.map(({ meanCost }) => meanCost)];
  const refusedSplits = trials.filter(({ smallestBudget }) => smallestBudget !== undefined).length;
  return {
    solveRate: mean(rates),
    meanCost: mean(costs),
    solveRateSpread: deviation(rates),
    meanCostSpread: deviation(costs),
    ...(refusedSplits > 0 && { refusedSplits }),
  };
}

/** Trains, calibrates and tests on separate groups, `splits` times over. Every example must record every action. */
export function evaluate(examples: readonly Example[], actions: string[], options: EvaluationOptions): Evaluation {
  const { splits: count, seed, budget } = options;
  const groups = new Set(examples.map(({ group }) => group)).size;
  if (groups < FEWEST_GROUPS) {
    throw new InputError({
      cause: `the rows hold ${groups} different problems; an evaluation needs at least ${FEWEST_GROUPS}`,
    });
  }
  const dearestAction = largest(averageForecast(examples, actions).costs);
  const budgets = Array.from({ length: CURVE_POINTS }, (_, at) => (dearestAction * (at + 1)) / CURVE_POINTS);
  const splits = Array.from({ length: count }, (_, at) =>
    evaluateSplit(nthSplit(examples, seed, at), actions, options, budgets),
  );
  const trialsOf = (name: string): Trial[] => splits.map(({ policies }) => policies[name] as Trial);
  const smallest = Math.min(...trialsOf('tiergate').map(({ smallestBudget }) => smallestBudget ?? 0));
  if (smallest > 0) throw budgetRefusal(budget, smallest);
  const curve = budgets.map((each, at) => {
    const { solveRate, meanCost } = summarise(splits.map((split) => split.curve[at] as Trial));
    return { budget: each, solveRate, meanCost };
  });
  return {
    rows: examples.length,
    groups,
    splits: count,
    seed,
    budget,
    actions,
    policies: Object.fromEntries(
      Object.keys(splits[0]?.policies ?? {}).map((name) => [name, summarise(trialsOf(name))]),
    ),
    learnedSplits: splits.filter(({ learned }) => learned).length,
    curve,
    fastSlow: isFastSlow(actions) ? routingQuality(examples, seed, count) : undefined,
  };
}
