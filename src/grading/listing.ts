import type { GradingRules, ListedPhrase, ListedTerm } from './rules.js';

export function listTerms(rules: GradingRules): ListedTerm[] {
  return rules.terms;
}

export function listNegations(rules: GradingRules): ListedPhrase[] {
  return rules.negations;
}
