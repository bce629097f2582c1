import { countedTier, type Grade, type Hit, heaviest, isKeyword, sourceOf } from './task.js';

/** The hit that gave a request its tier. A question has none, and nor has a request that matched nothing. */
export function decidingHit({ tier, basis, hits }: Grade): Hit | undefined {
  const highest = (isWanted: (hit: Hit) => unknown): Hit | undefined => heaviest(hits.filter(isWanted));
  if (basis === 'read-only') return undefined;
  if (basis === 'explicit') return highest(({ kind }) => kind === 'level');
  if (basis === 'mention') return highest((hit) => hit.mentionedIn);
  const counts = (hit: Hit): boolean => isKeyword(hit) && !hit.negatedBy && countedTier(hit) === tier;
  return highest(basis === 'keyword' ? counts : (hit) => sourceOf(hit) === basis) ?? highest(isKeyword);
}
