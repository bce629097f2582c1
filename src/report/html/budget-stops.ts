import { type Breakpoint, breakpointFor, type Calibration, cheapestBreakpoint } from '../../recovery/calibration.js';
import { roundedUp } from '../../recovery/policy.js';

const STEPS = 100;

export type BudgetStop = Pick<Breakpoint, 'budget' | 'meanCost' | 'solveRate'>;

/**
 * What `recovery calibrate --budget` would say at evenly spaced budgets, from the smallest that can be met to the one
 * that buys everything, and at the saved one. Breakpoints crowd at the cheap end, so a slider over them would mislead.
 */
export function budgetStops(calibration: Calibration & { budget?: number }): BudgetStop[] {
  const least = cheapestBreakpoint(calibration).budget;
  const most = calibration.table[0]?.budget ?? least;
  const even = Array.from({ length: STEPS + 1 }, (_, step) => roundedUp(least + ((most - least) * step) / STEPS));
  const budgets = new Set(calibration.budget === undefined ? even : [...even, calibration.budget]);
  return [...budgets]
    .sort((a, b) => a - b)
    .flatMap((budget) => {
      const row = breakpointFor(calibration, budget);
      return row ? [{ budget, meanCost: row.meanCost, solveRate: row.solveRate }] : [];
    });
}
