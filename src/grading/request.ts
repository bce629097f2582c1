import { higherTier, type Tier } from '../tiers.js';
import { countedTier, type Grade, type Hit, isKeyword } from './task.js';

/** What settling needs to know of a request. It is plain JSON, and small enough to keep with a task. */
export interface Request {
  /** Its grade as a change. */
  tier: Tier;
  hits: readonly Hit[];
  /** It is a plan, a template or a log, which names much that it does not ask for. */
  long?: boolean;
  /** The tier to which the agent or a reviewer raised the task. */
  raised?: Tier;
  /** A person confirmed the task as T3. */
  confirmed?: boolean;
  /** The rules that a person overruled by lowering the task. */
  overruled?: readonly string[];
}

/** In characters. A text of this length has several paragraphs. */
const LONG_TEXT = 600;

/** A rule that fires twice in the same way says no more than once. */
function distinct(hits: readonly Hit[]): Hit[] {
  const kept = new Map<string, Hit>();
  for (const hit of hits) {
    const key = [hit.rule, hit.kind, countedTier(hit), !hit.negatedBy].join();
    if (!kept.has(key)) kept.set(key, hit);
  }
  return [...kept.values()];
}

export function requestOf({ tier, hits }: Grade, text: string): Request {
  return { tier, hits: distinct(hits), ...(text.length >= LONG_TEXT && { long: true }) };
}

/** Whether a request is T3 only for subjects that a long text names, with no heavy step asked for. */
export function isOnlyNamed({ tier, hits, long, raised, confirmed }: Request): boolean {
  if (tier !== 'T3' || !long || raised === 'T3' || confirmed) return false;
  const heavy = hits.filter((hit) => countedTier(hit) === 'T3');
  return heavy.length > 0 && heavy.every((hit) => hit.negatedBy || (isKeyword(hit) && hit.kind !== 'act'));
}

/** The request of a task that a later prompt adds to. */
export function joinRequests(earlier: Request, later: Request): Request {
  const tier = higherTier(earlier.tier, later.tier);
  const long = [earlier, later].every((part) => part.tier < 'T3' || isOnlyNamed(part)) && (earlier.long || later.long);
  return { ...later, ...earlier, tier, hits: distinct([...earlier.hits, ...later.hits]), long };
}
