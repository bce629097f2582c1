import { higherTier, type Tier } from '../tiers.js';
import { type Basis, countedTier, type Grade, type Hit, isKeyword, lowered, sourceOf } from './task.js';

export interface TierAndBasis {
  tier: Tier;
  basis: Basis;
}

/** The highest live keyword wins, but no further than `cap` tiers below the highest of all. */
function weighKeywords(hits: readonly Hit[], cap: number): TierAndBasis {
  let highest: Tier = 'T0';
  let highestLive: Tier = 'T0';
  let counted: Tier = 'T0';
  for (const hit of hits) {
    if (!isKeyword(hit)) continue;
    highest = higherTier(highest, hit.tier);
    if (hit.negatedBy) continue;
    highestLive = higherTier(highestLive, hit.tier);
    counted = higherTier(counted, countedTier(hit));
  }
  if (highest === 'T0') return { tier: 'T1', basis: 'default' };
  if (counted === 'T0') return { tier: highest, basis: 'all-negated' };
  const floor = lowered(highest, cap);
  if (floor > counted) return { tier: floor, basis: 'cap' };
  return { tier: counted, basis: highestLive > counted ? 'mention' : 'keyword' };
}

/** The tier that hits of any source give: what the keywords weigh, raised by every other hit. */
export function tierOf(hits: readonly Hit[], cap: number, readOnly = false): TierAndBasis {
  let { tier, basis }: TierAndBasis = readOnly ? { tier: 'T0', basis: 'read-only' } : weighKeywords(hits, cap);
  for (const hit of hits) {
    if (hit.tier <= tier || isKeyword(hit)) continue;
    const source = sourceOf(hit);
    [tier, basis] = [hit.tier, source === 'words' ? 'explicit' : source];
  }
  return { tier, basis };
}

export function gradeOf({ tier, basis }: TierAndBasis, hits: Hit[]): Grade {
  return { tier, basis, hits, needsConfirmation: tier === 'T3' };
}
