import { TIERS, type Tier, tierRank } from '../tiers.js';

export interface Task {
  text: string;
  /** Files that the work writes or deletes, relative to the project. */
  paths?: readonly string[];
  /** Shell commands that the work runs. */
  commands?: readonly string[];
}

/** A stretch of the original text, in UTF-16 code units. */
export interface Span {
  text: string;
  start: number;
  end: number;
}

/** `text` is the words, path or command that matched. For a path or command, the positions are within that. */
export interface Hit extends Span {
  tier: Tier;
  kind: 'act' | 'subject' | 'hint' | 'light' | 'level' | 'path' | 'command' | 'breadth';
  /** The entry that matched, as `off` takes it. */
  rule: string;
  pack: string;
  /** The phrase that excludes this hit from the task. */
  negatedBy?: Span;
  /** The light work beside which this hit is only mentioned. */
  mentionedIn?: Span;
}

/** What decided the tier. */
export type Basis =
  'default' | 'read-only' | 'keyword' | 'mention' | 'cap' | 'all-negated' | 'explicit' | 'path' | 'command';

export interface Grade {
  tier: Tier;
  basis: Basis;
  hits: Hit[];
  needsConfirmation: boolean;
}

export function lowered(tier: Tier, steps: number): Tier {
  return TIERS[Math.max(1, tierRank(tier) - steps)] as Tier;
}

/** The tier that a hit counts for when it is not negated. */
export function countedTier(hit: Hit): Tier {
  return hit.mentionedIn ? lowered(hit.tier, 1) : hit.tier;
}

export function isInText({ kind }: Hit): boolean {
  return kind !== 'path' && kind !== 'command' && kind !== 'breadth';
}
