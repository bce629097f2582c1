import { type Grade, type Hit, heaviest, isKeyword } from '../grading/task.js';

/** The grading rule that made a task heavy. */
export interface Cause extends Pick<Hit, 'rule' | 'kind' | 'tier'> {
  /** The words or the path that matched. Of a command nothing is kept, as it may hold a secret. */
  matched?: string;
}

export function causeOf({ tier, hits }: Grade): Cause | undefined {
  const live = hits.filter(({ negatedBy }) => !negatedBy);
  const hit = tier > 'T1' ? (heaviest(live.filter((each) => each.tier > 'T1')) ?? heaviest(hits)) : undefined;
  if (!hit) return undefined;
  const isPlain = isKeyword(hit) || hit.kind === 'path' || hit.kind === 'content';
  return { rule: hit.rule, kind: hit.kind, tier: hit.tier, ...(isPlain && { matched: hit.text }) };
}
