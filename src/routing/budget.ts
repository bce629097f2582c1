import { usd } from '../format.js';
import type { Tier } from '../tiers.js';
import type { Spend } from './spend.js';
import type { Usage } from './usage.js';

/** What one task may spend, over the lead and all members, before a person is asked. Either limit is enough. */
export interface Budget {
  tokens?: number;
  usd?: number;
}

/** What counts against a budget. Amounts of several calls add up. */
export type Spent = Required<Budget>;

export type BudgetState = 'within' | 'near' | 'reached';

/** For a policy that names none. No turn of 344 recorded ones reached the smallest. */
const DEFAULT_BUDGETS: Record<Tier, Budget> = {
  T0: { tokens: 1_500_000 },
  T1: { tokens: 1_500_000 },
  T2: { tokens: 3_000_000 },
  T3: { tokens: 5_000_000 },
};
export const BUDGET_UNITS = ['tokens', 'usd'] as const;
export const NOTHING_SPENT: Spent = { tokens: 0, usd: 0 };
export const WRAP_UP = 'Start nothing new: bring the work to a sound state, and say what is left.';

const NEAR = 0.8;
/** Providers charge about this much for a token that is read from the cache. */
const CACHE_READ_WEIGHT = 0.1;

export function budgetOf({ tiers }: { tiers: Record<Tier, { budget?: Budget }> }, tier: Tier): Budget {
  return tiers[tier].budget ?? DEFAULT_BUDGETS[tier];
}

export function countsDollars({ tiers }: { tiers: Record<Tier, { budget?: Budget }> }): boolean {
  return Object.values(tiers).some(({ budget }) => budget?.usd);
}

export function budgetTokens({ input, output, cacheRead, cacheWrite }: Usage): number {
  return input + output + cacheWrite + Math.round(cacheRead * CACHE_READ_WEIGHT);
}

export function spentOf(spend: Pick<Spend, 'usage' | 'usd'>): Spent {
  return { tokens: budgetTokens(spend.usage), usd: spend.usd };
}

export function addSpent(a: Spent, b: Spent): Spent {
  return { tokens: a.tokens + b.tokens, usd: a.usd + b.usd };
}

/** `excused` is what had been spent when a person last said to go on, which grants the whole budget again. */
export function budgetState(budget: Budget, spent: Spent, excused: Spent = NOTHING_SPENT): BudgetState {
  const share = Math.max(...BUDGET_UNITS.map((unit) => (spent[unit] - excused[unit]) / (budget[unit] ?? Infinity)));
  if (share >= 1) return 'reached';
  return share >= NEAR ? 'near' : 'within';
}

/** Such as "1,500,000 tokens or $5.00". With `spent`, it gives that in the budget's own units. */
export function describeBudget(budget: Budget, spent?: Spent): string {
  const { tokens = 0, usd: dollars = 0 } = spent ?? budget;
  const amounts = [budget.tokens && `${tokens.toLocaleString('en-US')} tokens`, budget.usd && usd(dollars)];
  return amounts.filter(Boolean).join(spent ? ' and ' : ' or ');
}

export function describeStanding(tier: Tier, budget: Budget, spent: Spent): string {
  return `This ${tier} task has spent ${describeBudget(budget, spent)}, and its budget is ${describeBudget(budget)}.`;
}
