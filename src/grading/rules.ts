import type { Position } from '../problems.js';
import type { Tier } from '../tiers.js';

/** A keyword or a negation phrase. `file` and `line` are given for the user's own. */
export interface ListedPhrase extends Partial<Position> {
  term: string;
  pack: string;
  own: boolean;
}

export interface ListedTerm extends ListedPhrase {
  tier: Tier;
  /** A text that must reach the term's tier: the term itself, unless it is a pattern. */
  sample: string;
}

/** Plain JSON. Read only `negationWindow` and `demotionCap` from outside this folder. */
export interface GradingRules {
  negationWindow: number;
  demotionCap: number;
  terms: ListedTerm[];
  negations: ListedPhrase[];
}
