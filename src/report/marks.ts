import { type Hit, type Span, sourceOf } from '../grading/task.js';
import { TIERS, tierRank } from '../tiers.js';

/** The mark of a phrase that negates a hit. */
export const NEGATION = TIERS.length;

/** For each character of a request: 0, the rank of its heaviest hit's tier, or `NEGATION`, which outweighs them all. */
export function markText(text: string, hits: readonly Hit[]): Uint8Array {
  const marks = new Uint8Array(text.length);
  const mark = ({ start, end }: Span, strength: number): void => {
    for (let at = start; at < end; at++) marks[at] = Math.max(marks[at] ?? 0, strength);
  };
  for (const { negatedBy } of hits) if (negatedBy) mark(negatedBy, NEGATION);
  for (const hit of hits) if (sourceOf(hit) === 'words') mark(hit, tierRank(hit.tier));
  return marks;
}
