import { breakpointFor, calibrate } from '../../src/recovery/calibration.js';
import { replay } from '../../src/recovery/examples.js';
import { planAt, stepsFor } from '../../src/recovery/plans.js';
import { firstWhere, mean } from '../../src/statistics.js';
import { examplesOf, seededRandom, syntheticRows } from './synthetic.js';

/** Costs from a Pareto law of shape 1.2, which has a mean and no variance. */
export function heavyTailed(count, seed) {
  const random = seededRandom(seed + 1000);
  const rows = syntheticRows(count, { seed });
  for (const outcome of rows.flatMap(({ outcomes }) => Object.values(outcomes)))
    outcome.cost *= (1 - random()) ** (-1 / 1.2) / 6;
  return examplesOf(rows);
}

/**
 * Calibrates again and again on rows drawn from `population`, and gives the mean, over the calibrations, of the true
 * cost that each leads to on the whole population. Refusals are counted apart.
 */
export function simulate(planner, population, { calibrations, rows, budget, cap, seed = 1 }) {
  const random = seededRandom(seed);
  const truth = calibrate(planner, population, 'sequential', cap).table;
  const results = Array.from({ length: calibrations }, () => {
    const sample = Array.from({ length: rows }, () => population[Math.floor(random() * population.length)]);
    const chosen = breakpointFor(calibrate(planner, sample, 'sequential', cap), budget);
    return chosen && truth[firstWhere(truth, ({ lambda }) => lambda > chosen.lambda) - 1];
  });
  const kept = results.filter(Boolean);
  return {
    meanCost: mean(kept.map(({ meanCost }) => meanCost)),
    over: kept.filter(({ meanCost }) => meanCost > budget).length / calibrations,
    refused: calibrations - kept.length,
  };
}

/** The plain way, row by row, against which the sweep is tested. */
export function outcomesAt(planner, examples, mode, lambda, cap) {
  return examples.map((example) => replay(planAt(stepsFor(planner, example, mode), lambda).actions, example, cap));
}
