import { higherTier, type Tier } from '../tiers.js';
import type { GradingRules } from './rules.js';
import { examineText } from './text/hits.js';

const NAIVE_WINDOW = 10;

/** The rule that the miss-regression gate guards against: one character negates, and nothing caps the fall. */
export function gradeNaively(rules: GradingRules, text: string): Tier {
  return examineText(rules, text)
    .hits.filter(({ start }) => !/[不非免别]/.test(text.slice(Math.max(0, start - NAIVE_WINDOW), start)))
    .reduce<Tier>((tier, hit) => higherTier(tier, hit.tier), 'T1');
}
