import { expect, test } from 'vitest';
import { soundPolicy } from '../../src/loading/load.js';
import { budgetOf, budgetState, budgetTokens, describeBudget } from '../../src/routing/budget.js';
import { TIERS } from '../../src/tiers.js';
import { LEVELS, policyFiles, set } from '../support/policy.js';

test.each([
  [{ tokens: 100 }, { tokens: 79, usd: 99 }, undefined, 'within'],
  [{ tokens: 100 }, { tokens: 80, usd: 0 }, undefined, 'near'],
  [{ tokens: 100, usd: 2 }, { tokens: 1, usd: 2 }, undefined, 'reached'],
  [{ tokens: 100 }, { tokens: 200, usd: 0 }, { tokens: 130, usd: 0 }, 'within'],
  [{ tokens: 100 }, { tokens: 230, usd: 0 }, { tokens: 130, usd: 0 }, 'reached'],
])('a budget of %j with %j spent and %j excused is %s', (budget, spent, excused, state) => {
  expect(budgetState(budget, spent, excused)).toBe(state);
});

test('a token from the cache counts as a tenth', () => {
  expect(budgetTokens({ input: 1, output: 20, cacheWrite: 300, cacheRead: 40_000 })).toBe(4321);
});

test('amounts are given in the units of the budget', () => {
  expect(describeBudget({ tokens: 1500, usd: 2 })).toBe('1,500 tokens or $2.00');
  expect(describeBudget({ usd: 2 }, { tokens: 9, usd: 2.5 })).toBe('$2.50');
});

test('a policy with no budgets gets those of the default policy, and an empty one is refused', () => {
  const budgetsAfter = (edits) => {
    const { levels } = soundPolicy(policyFiles({ [LEVELS]: edits })).policy;
    return TIERS.map((tier) => budgetOf(levels, tier));
  };
  expect(budgetsAfter(TIERS.map((tier) => set(`tiers.${tier}.budget`, undefined)))).toEqual(budgetsAfter([]));
  expect(() => budgetsAfter([set('tiers.T1.budget', {})])).toThrow(/levels\.yaml:\d+.*budget/);
});
