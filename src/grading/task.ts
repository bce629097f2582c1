import type { Surroundings } from '../actions/action.js';
import { TIERS, type Tier, tierRank } from '../tiers.js';

export interface Task {
  text: string;
  /** Files that the work writes or deletes, relative to the project. */
  paths?: readonly string[];
  /** Shell commands that the work runs. */
  commands?: readonly string[];
}

/** What one change to a file amounts to. It is plain JSON. A file that is edited twice may have two. */
export interface FileFacts {
  path: string;
  /** The name that a renamed file had. */
  from?: string;
  /** It changes only docs, comments, tests, styles, images or translations. */
  inert: boolean;
  /** The changed lines, if known. Where code changed, only the lines of code count. */
  lines?: number;
  /** How many functions and classes it adds, less those that it removes. */
  definitions?: number;
  /** The content was not seen, so the lack of a sign in it says nothing. */
  unseen?: true;
  /** The signs in what it holds. */
  hits: Hit[];
}

/** All that a tier can be read from. */
export interface TierEvidence extends Task {
  surroundings?: Surroundings;
  /** What the finished work changed. */
  files?: readonly FileFacts[];
}

/** The source of evidence that each kind of hit comes from. `sources.ts` says how each source is read. */
const SOURCE_OF_KIND = {
  act: 'words',
  subject: 'words',
  hint: 'words',
  light: 'words',
  level: 'words',
  command: 'command',
  path: 'path',
  breadth: 'path',
  content: 'diff',
  size: 'diff',
} as const;

export type SourceName = (typeof SOURCE_OF_KIND)[keyof typeof SOURCE_OF_KIND];

/** A stretch of the original text, in UTF-16 code units. */
export interface Span {
  text: string;
  start: number;
  end: number;
}

/** `text` is the words, path or command that matched. For a path or command, the positions are within that. */
export interface Hit extends Span {
  tier: Tier;
  kind: keyof typeof SOURCE_OF_KIND;
  /** The entry that matched, as `off` takes it. */
  rule: string;
  pack: string;
  /** For a hit in the text, the rule of docs/grading.md that found it, or that lowered it. */
  readBy?: string;
  /** The phrase that excludes this hit from the task. */
  negatedBy?: Span;
  /** The light work beside which this hit is only mentioned. */
  mentionedIn?: Span;
  /**
   * How it holds when finished work is settled. A `weak` sign needs a second one to make T3. Small work does not lower
   * a team's `own` rule, and nothing lowers a `pinned` one.
   */
  hold?: 'weak' | 'own' | 'pinned';
}

/** What decided the tier. */
export type Basis = WordsBasis | Exclude<SourceName, 'words'> | SettlingBasis;
type WordsBasis = 'default' | 'read-only' | 'keyword' | 'mention' | 'cap' | 'all-negated' | 'explicit';
export type SettlingBasis = 'unchanged' | 'inert' | 'raised' | 'confirmed' | 'small' | 'one-sign' | 'two-signs';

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

export function sourceOf({ kind }: Pick<Hit, 'kind'>): SourceName {
  return SOURCE_OF_KIND[kind];
}

/** Keywords are weighed against each other. Every other hit can only raise a tier. */
export function isKeyword(hit: Hit): boolean {
  return sourceOf(hit) === 'words' && hit.kind !== 'level';
}

export function wholeSpan(text: string): Span {
  return { text, start: 0, end: text.length };
}

const HOLDS: readonly Hit['hold'][] = ['weak', undefined, 'own', 'pinned'];

/** The first hit of the highest tier that holds most firmly. */
export function heaviest(hits: readonly Hit[]): Hit | undefined {
  const weight = ({ tier, hold }: Hit): number => tierRank(tier) * HOLDS.length + HOLDS.indexOf(hold);
  return hits.reduce<Hit | undefined>((best, hit) => (best && weight(best) >= weight(hit) ? best : hit), undefined);
}
