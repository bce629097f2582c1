import { firstWhere } from '../statistics.js';
import { type Example, replay } from './examples.js';
import { type Mode, type Planner, stepsFor } from './plans.js';

/** What holds on the calibration rows from this λ up to the next breakpoint's. Costs are USD a failure. */
export interface Breakpoint {
  lambda: number;
  /** (n·Ĉ(λ) + c_max)/(n+1): the smallest budget that may use this λ. It never rises down the table. */
  budget: number;
  meanCost: number;
  solveRate: number;
}

export interface Calibration {
  mode: Mode;
  rows: number;
  /** c_max: recovery of one task is stopped at this cost, which makes the bound true. */
  cap: number;
  /** In order of rising λ. */
  table: Breakpoint[];
}

/** What changes for one row as λ falls below `lambda`. */
interface Change {
  lambda: number;
  bound: number;
  cost: number;
  solved: number;
}

/**
 * A plan that is forecast to be cheaper can turn out dearer, so a row's real cost is not monotone in λ. Its bound
 * is: the most that it costs at this λ or any larger one.
 */
function changesOf(planner: Planner, example: Example, mode: Mode, cap: number): Change[] {
  let above = { lambda: Number.POSITIVE_INFINITY, bound: 0, cost: 0, solved: 0 };
  return stepsFor(planner, example, mode)
    .reverse()
    .map(({ lambda, plan }) => {
      const { solved, cost } = replay(plan.actions, example, cap);
      const before = above;
      above = { lambda, bound: Math.max(before.bound, cost), cost, solved: Number(solved) };
      return {
        lambda: before.lambda,
        bound: above.bound - before.bound,
        cost: cost - before.cost,
        solved: above.solved - before.solved,
      };
    });
}

/** Conformal risk control for every budget at once: one sort of the rows' breakpoints, and one sweep. */
export function calibrate(planner: Planner, examples: readonly Example[], mode: Mode, cap: number): Calibration {
  const changes = examples.flatMap((example) => changesOf(planner, example, mode, cap));
  changes.sort((a, b) => (a.lambda === b.lambda ? 0 : b.lambda - a.lambda));
  const rows = examples.length;
  const table: Breakpoint[] = [];
  let [bound, cost, solved] = [0, 0, 0];
  changes.forEach((change, at) => {
    bound += change.bound;
    cost += change.cost;
    solved += change.solved;
    const lambda = changes[at + 1]?.lambda ?? 0;
    if (lambda === change.lambda) return;
    table.push({ lambda, budget: (bound + cap) / (rows + 1), meanCost: cost / rows, solveRate: solved / rows });
  });
  return { mode, rows, cap, table: table.reverse() };
}

/** The smallest λ that keeps the budget, if any does. */
export function breakpointFor({ table }: Calibration, budget: number): Breakpoint | undefined {
  return table[firstWhere(table, (row) => row.budget <= budget)];
}

export function cheapestBreakpoint({ table }: Calibration): Breakpoint {
  return table.at(-1) as Breakpoint;
}
