import { type Policy, resolved } from '../policy/policy.js';
import {
  HOST_DEFAULT_ROUNDS,
  type ReviewPolicy,
  ROUND_FIELDS,
  type RoundField,
  recordOf,
  type Tier,
} from '../tiers.js';

/** `host-default` stands in for `declared` where the domain declares nothing. */
export type Term = 'cap' | 'declared' | 'host-default' | 'baseline';

export interface Rounds {
  reviewPolicy: ReviewPolicy;
  /** The term that gave each value. Of equal terms, the cap is named first and the baseline last. */
  boundBy: Record<RoundField, Term>;
}

/** The min rule: no field is heavier than the tier's cap, the domain's declaration or its pre-change value. */
export function composeRounds(policy: Policy, domain: string, tier: Tier): Rounds {
  const { cap } = policy.levels.tiers[tier];
  const declared = resolved(policy.domains, domain).reviewPolicy ?? {};
  const baseline = resolved(policy.baseline.domains, domain);
  const lightest = recordOf(ROUND_FIELDS, (field) => {
    const terms: [Term, number][] = [
      ['cap', cap[field]],
      declared[field] === undefined ? ['host-default', HOST_DEFAULT_ROUNDS[field]] : ['declared', declared[field]],
      ['baseline', baseline[field]],
    ];
    return terms.reduce((best, term) => (term[1] < best[1] ? term : best));
  });
  return {
    reviewPolicy: recordOf(ROUND_FIELDS, (field) => lightest[field][1]),
    boundBy: recordOf(ROUND_FIELDS, (field) => lightest[field][0]),
  };
}
