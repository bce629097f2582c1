import type { ActionRules } from '../actions/rules.js';
import type { Position } from '../problems.js';
import type { Tier } from '../tiers.js';
import type { VocabularyFile } from './grading.schema.js';

type TierList = Exclude<keyof NonNullable<VocabularyFile['T3']>, 'pairs'>;
type PlainList = Exclude<keyof VocabularyFile, 'version' | 'off' | 'actions' | 'T1' | 'T2' | 'T3'>;

/** The list of a vocabulary file that an entry stands in. */
export type ListName = TierList | PlainList | 'pairVerbs' | 'pairObjects';

/** What the entries of one list mean. */
export interface Sense {
  list: ListName;
  pack: string;
  tier?: Tier;
  /** The kind of action that a command is. */
  action?: string;
  /** Shared by the verbs and the objects of one pair. */
  pair?: number;
  /** Where the entry is written, if it is the user's own. */
  position?: Position;
}

/**
 * The compiled vocabulary, as plain JSON. Each table is one string of sorted rows (see `vocabulary/table.ts`), which
 * is searched as it is: a hook process that lives for one task has no time to build an index.
 */
export interface GradingRules {
  negationWindow: number;
  demotionCap: number;
  manyFiles: number;
  smallLines: number;
  mediumLines: number;
  largeLines: number;
  inertLines: number;
  senses: Sense[];
  phrases: string;
  paths: string;
  commands: string;
  actions: ActionRules['actions'];
  /** Combinations of a verb and an object that the user switched off. */
  pairsOff: string[];
  /** The names of the content rules that the user switched off. */
  contentOff: string[];
  /** The rules of the nested policies that a task reaches, each with its folder, which ends in a slash. */
  nested?: { folder: string; rules: GradingRules }[];
}

export type TableName = 'phrases' | 'paths' | 'commands';
export type Vocabulary = Pick<GradingRules, 'senses' | 'actions' | TableName>;

/** A keyword or a negation phrase. `file` and `line` are given for the user's own. */
export interface ListedPhrase extends Partial<Position> {
  term: string;
  pack: string;
  own: boolean;
}

export interface ListedTerm extends ListedPhrase {
  tier: Tier;
  /** A text that must reach the term's tier: the term itself, unless it is a pair. */
  sample: string;
}

/** Whether a pack of keywords is a team's own file, in this policy or a nested one. */
export function isOwnPack({ senses, nested = [] }: GradingRules, pack: string): boolean {
  return (
    senses.some((sense) => sense.position && sense.pack === pack) || nested.some(({ rules }) => isOwnPack(rules, pack))
  );
}

/** Wraps set-up work so that it runs once for each set of rules. */
export function oncePerRules<Value>(prepare: (rules: GradingRules) => Value): (rules: GradingRules) => Value {
  const prepared = new WeakMap<GradingRules, Value>();
  return (rules) => {
    if (!prepared.has(rules)) prepared.set(rules, prepare(rules));
    return prepared.get(rules) as Value;
  };
}
