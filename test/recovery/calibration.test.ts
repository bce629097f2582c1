import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { breakpointFor, calibrate } from '../../src/recovery/calibration.js';
import { replay } from '../../src/recovery/examples.js';
import { candidatePlans, frontier, planAt } from '../../src/recovery/plans.js';
import { roundedUp } from '../../src/recovery/policy.js';
import { fitCandidates } from '../../src/recovery/training.js';
import { mean } from '../../src/statistics.js';
import { heavyTailed, outcomesAt, simulate } from './simulation.js';
import { ACTIONS, examplesOf, syntheticRows } from './synthetic.js';

const { learned, fixedMix } = fitCandidates(examplesOf(syntheticRows(300)), ACTIONS, { seed: 0 });
const held = examplesOf(syntheticRows(40, { seed: 2 }));

describe('plans', () => {
  test('the frontier is the argmax of chance − λ × cost at every λ', () => {
    const amount = fc.nat(20).map((steps) => steps / 20);
    const plans = fc.array(fc.record({ actions: fc.constant([]), solveChance: amount, expectedCost: amount }), {
      minLength: 1,
    });
    fc.assert(
      fc.property(plans, fc.nat(400), (some, hundredths) => {
        const lambda = hundredths / 100;
        const worth = ({ solveChance, expectedCost }) => solveChance - lambda * expectedCost;
        expect(worth(planAt(frontier(some), lambda))).toBeCloseTo(Math.max(...some.map(worth)), 9);
      }),
      { seed: 7, numRuns: 1000 },
    );
  });

  test('a set of actions is tried in its cheapest order, and giving up is a plan', () => {
    const planner = {
      actions: ['dear', 'cheap'],
      average: { chances: [0.8, 0.5], costs: [10, 1] },
      dependence: [1, 1, 1, 1],
    };
    const plans = candidatePlans(planner, held[0], 'sequential');
    expect(plans.map(({ actions }) => actions)).toEqual([[], ['dear'], ['cheap'], ['cheap', 'dear']]);
    expect(plans[3]).toMatchObject({ solveChance: 0.9, expectedCost: 6 });
    expect(candidatePlans(planner, held[0], 'single-step').map(({ actions }) => actions)).toEqual([
      ['dear'],
      ['cheap'],
    ]);
  });

  test('a replay stops at the first success, and at the cap', () => {
    const example = {
      outcomes: { a: { solved: false, cost: 1 }, b: { solved: true, cost: 2 }, c: { solved: true, cost: 4 } },
    };
    expect(replay(['a', 'b', 'c'], example)).toEqual({ solved: true, cost: 3 });
    expect(replay(['a', 'b', 'c'], example, 2.5)).toEqual({ solved: false, cost: 2.5 });
  });
});

describe.each([
  ['learned', learned, 'sequential'],
  ['learned', learned, 'single-step'],
  ['fixed', fixedMix, 'sequential'],
])('the table of the %s planner (%#)', (_, planner, mode) => {
  const cap = 0.13;
  const calibration = calibrate(planner, held, mode, cap);

  test('agrees with the formula worked out row by row', () => {
    let bounds = held.map(() => 0);
    for (const row of calibration.table.toReversed()) {
      const outcomes = outcomesAt(planner, held, mode, row.lambda, cap);
      bounds = bounds.map((bound, at) => Math.max(bound, outcomes[at].cost));
      expect(Math.max(...bounds)).toBeLessThanOrEqual(cap);
      expect(row.budget).toBeCloseTo((held.length * mean(bounds) + cap) / (held.length + 1), 10);
      expect(row.meanCost).toBeCloseTo(mean(outcomes.map(({ cost }) => cost)), 10);
      expect(row.solveRate).toBeCloseTo(mean(outcomes.map(({ solved }) => Number(solved))), 10);
    }
    expect(calibration.table.length).toBeGreaterThan(20);
    expect(calibration.table[0].lambda).toBe(0);
  });

  test('a look-up gives the smallest λ within the budget, or nothing', () => {
    for (let budget = 0; budget < 0.15; budget += 0.001) {
      expect(breakpointFor(calibration, budget)).toBe(calibration.table.find((row) => row.budget <= budget));
    }
    expect(breakpointFor(calibration, (0.99 * cap) / (held.length + 1))).toBeUndefined();
  });
});

test('the smallest budget is shown rounded up, and 0 as 0', () => {
  expect([0, 0.0012341, 0.9995].map(roundedUp)).toEqual([0, 0.00124, 1]);
});

test('1,000 calibrations on heavy-tailed costs keep the mean within the budget, though single ones do not', () => {
  const { learned: planner } = fitCandidates(heavyTailed(300, 3), ACTIONS, { seed: 0 });
  const budget = 0.025;
  const { meanCost, over, refused } = simulate(planner, heavyTailed(3000, 4), {
    calibrations: 1000,
    rows: 60,
    budget,
    cap: 0.4,
  });
  expect(refused).toBe(0);
  expect(meanCost).toBeLessThanOrEqual(budget);
  expect(meanCost).toBeGreaterThan(budget * 0.6);
  expect(over).toBeGreaterThan(0);
});
