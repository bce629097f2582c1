import { InputError } from '../problems.js';
import { largest, mean } from '../statistics.js';
import { type ActionOutcome, type Example, isComplete, replay } from './examples.js';
import { averageForecast, fitWeights, type Weights } from './learner.js';
import { fitDependence, type Planner, type RecoveryStep, stepsFor } from './plans.js';
import { placesOf } from './splits.js';

export interface TrainingOptions {
  seed: number;
  /** Take each row's `scores` as the chances of success, and learn only the costs. */
  outsideScores?: boolean;
}

/** Solve rates on rows that were left out of the fit, averaged over all budgets. */
export interface Validation {
  rows: number;
  learned: number;
  fixedMix: number;
}

export interface Candidates {
  learned: Planner;
  fixedMix: Planner;
  /** Absent when too few rows record every action. */
  validation?: Validation;
  kept: 'learned' | 'fixedMix';
  /** The most that any plan cost on a training row. */
  dearest: number;
}

const FOLDS = 4;
const FEWEST_VALIDATION_ROWS = 20;
const ENOUGH_VALIDATION_ROWS = 1000;

function plannerOf(examples: readonly Example[], actions: string[], weights?: Weights): Planner {
  const forecaster = { actions, average: averageForecast(examples, actions), weights };
  return { ...forecaster, dependence: fitDependence(forecaster, examples) };
}

function fitBoth(
  examples: readonly Example[],
  actions: string[],
  options: TrainingOptions,
): Pick<Candidates, 'learned' | 'fixedMix'> {
  const weights = fitWeights(examples, actions, options.outsideScores ?? false);
  return { learned: plannerOf(examples, actions, weights), fixedMix: plannerOf(examples, actions) };
}

interface Trial {
  example: Example;
  steps: RecoveryStep[];
}

/** The total solved against the total spent, as λ falls and the rows move to dearer plans one by one. */
function curveOf(trials: readonly Trial[]): { cost: number; solved: number }[] {
  const moves = trials.flatMap(({ example, steps }) => {
    const outcomes = steps.map(({ plan }) => replay(plan.actions, example));
    return outcomes.map((outcome, at) => {
      const cheaper: ActionOutcome = outcomes[at + 1] ?? { solved: false, cost: 0 };
      const lambda = steps[at + 1]?.lambda ?? Number.MAX_VALUE;
      return { lambda, cost: outcome.cost - cheaper.cost, solved: Number(outcome.solved) - Number(cheaper.solved) };
    });
  });
  let [cost, solved] = [0, 0];
  return moves
    .sort((a, b) => b.lambda - a.lambda)
    .map((move) => {
      cost += move.cost;
      solved += move.solved;
      return { cost, solved };
    });
}

function meanSolvedUpTo(curve: ReturnType<typeof curveOf>, most: number): number {
  const budgets = Array.from({ length: 50 }, (_, at) => (most * (at + 1)) / 50);
  return mean(budgets.map((budget) => curve.findLast(({ cost }) => cost <= budget)?.solved ?? 0));
}

function crossValidate(
  examples: readonly Example[],
  actions: string[],
  options: TrainingOptions,
): Validation | undefined {
  const place = placesOf(examples, options.seed + 1);
  const trials = { learned: [] as Trial[], fixedMix: [] as Trial[] };
  for (let fold = 0; fold < FOLDS && trials.learned.length < ENOUGH_VALIDATION_ROWS; fold++) {
    const isLeftOut = (example: Example): boolean => Math.floor(place(example) * FOLDS) === fold;
    const planners = fitBoth(
      examples.filter((example) => !isLeftOut(example)),
      actions,
      options,
    );
    for (const example of examples.filter((each) => isLeftOut(each) && isComplete(each, actions))) {
      for (const kind of ['learned', 'fixedMix'] as const) {
        trials[kind].push({ example, steps: stepsFor(planners[kind], example, 'sequential') });
      }
    }
  }
  const rows = trials.learned.length;
  if (rows < FEWEST_VALIDATION_ROWS) return undefined;
  const [learned, fixedMix] = [curveOf(trials.learned), curveOf(trials.fixedMix)];
  const most = fixedMix.at(-1)?.cost ?? 0;
  return { rows, learned: meanSolvedUpTo(learned, most) / rows, fixedMix: meanSolvedUpTo(fixedMix, most) / rows };
}

/** Fits the learned model and the fixed mix, and keeps the first only if it does better on rows that it has not seen. */
export function fitCandidates(examples: readonly Example[], actions: string[], options: TrainingOptions): Candidates {
  const validation = crossValidate(examples, actions, options);
  const totals = examples.map(({ outcomes }) =>
    actions.reduce((total, name) => total + (outcomes[name]?.cost ?? 0), 0),
  );
  return {
    ...fitBoth(examples, actions, options),
    validation,
    kept: validation && validation.learned > validation.fixedMix ? 'learned' : 'fixedMix',
    dearest: largest(totals),
  };
}

/** What `train` leaves for `calibrate` and `decide`. */
export interface TrainedModel {
  planner: Planner;
  validation?: Validation;
  dearest: number;
  rows: number;
  /** The groups that it was fitted on, which may not calibrate it. */
  groups: string[];
}

export function trainModel(
  examples: readonly Example[],
  actions: string[],
  options: TrainingOptions & { keep?: Candidates['kept'] },
): TrainedModel {
  const unpriced = actions.find((name) => examples.every(({ outcomes }) => outcomes[name]?.cost === undefined));
  if (unpriced) {
    const remedy = 'Give the rows "costs", or declare the cost under "actions" in orchestration/recovery.yaml.';
    throw new InputError({ cause: `no training row gives a cost for "${unpriced}"`, remedy });
  }
  const candidates = fitCandidates(examples, actions, options);
  const { validation, dearest, kept } = candidates;
  const groups = [...new Set(examples.map(({ group }) => group))].sort();
  return { planner: candidates[options.keep ?? kept], validation, dearest, rows: examples.length, groups };
}
