import { mean, sum } from '../statistics.js';
import type { Example, FailureSituation } from './examples.js';
import { SLOTS } from './features.js';
import { type Scaling, scalingOf, toMatrix } from './matrix.js';
import { fitLinear, fitLogistic, type Matrix, multiply, sigmoid } from './regression.js';

/** For each action, in the model's order: its chance of success and its cost in USD. */
export interface Forecast {
  chances: number[];
  costs: number[];
}

export interface Weights {
  scaling: Scaling;
  /** Log-odds of success, for each action. Absent when an outside model supplies the scores. */
  success?: number[][];
  /** The logarithm of cost over its mean, for each action. */
  cost: number[][];
}

const SUCCESS_PENALTY = 4;
const COST_PENALTY = 3;
/** Keeps the logarithm of a free attempt finite. */
const SMALLEST_COST_SHARE = 0.01;

function known(values: Iterable<number>): number[] {
  return [...values].filter((value) => !Number.isNaN(value));
}

function column(examples: readonly Example[], action: string, field: 'solved' | 'cost'): Float64Array {
  return Float64Array.from(examples, ({ outcomes }) => Number(outcomes[action]?.[field]));
}

/** The forecast that knows nothing of the failure. Rates are smoothed, so that none is 0 or 1. */
export function averageForecast(examples: readonly Example[], actions: readonly string[]): Forecast {
  const tries = actions.map((action) => known(column(examples, action, 'solved')));
  return {
    chances: tries.map((results) => (sum(results) + 0.5) / (results.length + 1)),
    costs: actions.map((action) => mean(known(column(examples, action, 'cost')))),
  };
}

export function fitSuccess(matrix: Matrix, examples: readonly Example[], action: string): number[] {
  return Array.from(fitLogistic(matrix, column(examples, action, 'solved'), SUCCESS_PENALTY));
}

/** Fitted on logarithms, which one runaway attempt cannot dominate, and then shifted to give the right mean. */
function fitCost(matrix: Matrix, costs: Float64Array): number[] {
  const average = mean(known(costs));
  const targets = costs.map((cost) => Math.log(Math.max(cost / average, SMALLEST_COST_SHARE)));
  const weights = fitLinear(matrix, targets, COST_PENALTY);
  (weights[SLOTS] as number) -= Math.log(mean(Array.from(multiply(matrix, weights), Math.exp)));
  return Array.from(weights);
}

export function fitWeights(examples: readonly Example[], actions: readonly string[], outsideScores: boolean): Weights {
  const rows = examples.map(({ features }) => features);
  const scaling = scalingOf(rows);
  const matrix = toMatrix(rows, scaling);
  return {
    scaling,
    success: outsideScores ? undefined : actions.map((action) => fitSuccess(matrix, examples, action)),
    cost: actions.map((action) => fitCost(matrix, column(examples, action, 'cost'))),
  };
}

export interface Forecaster {
  actions: string[];
  average: Forecast;
  /** Absent for the fixed mix, which forecasts the average for every failure. */
  weights?: Weights;
}

export function forecast({ actions, average, weights }: Forecaster, { features, scores }: FailureSituation): Forecast {
  if (!weights) return average;
  const matrix = toMatrix([features], weights.scaling);
  const linear = (head: readonly number[]): number => multiply(matrix, head)[0] as number;
  return {
    chances:
      weights.success?.map((head) => sigmoid(linear(head))) ??
      actions.map((action, at) => scores?.[action] ?? (average.chances[at] as number)),
    costs: weights.cost.map((head, at) => Math.exp(linear(head)) * (average.costs[at] as number)),
  };
}
