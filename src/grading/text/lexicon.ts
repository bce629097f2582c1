import { narrowTable, type Row, readTable } from '../../patterns/table.js';
import type { Tier } from '../../tiers.js';
import { type GradingRules, type ListName, oncePerRules, type Sense } from '../rules.js';
import type { Hit } from '../task.js';
import type { Word } from './words.js';

/** The parts that a phrase can play, as bits. */
export const Role = {
  keyword: 1 << 0,
  verb: 1 << 1,
  pairVerb: 1 << 2,
  pairObject: 1 << 3,
  light: 1 << 4,
  minor: 1 << 5,
  surface: 1 << 6,
  falseFriend: 1 << 7,
  negation: 1 << 8,
  negationAfter: 1 << 9,
  falseNegation: 1 << 10,
  hedge: 1 << 11,
  question: 1 << 12,
  particle: 1 << 13,
  lookup: 1 << 14,
  weakLookup: 1 << 15,
  request: 1 << 16,
  wish: 1 << 17,
  report: 1 << 18,
  filler: 1 << 19,
  preposition: 1 << 20,
  joiner: 1 << 21,
  conjunction: 1 << 22,
  turn: 1 << 23,
  modal: 1 << 25,
  widening: 1 << 26,
  exclusionHeading: 1 << 27,
  // The reading gives the last two, not the vocabulary: a verb that orders work, and one that also opens its part.
  order: 1 << 24,
  openingOrder: 1 << 28,
} as const;

const LISTS: Partial<Record<ListName, readonly [roles: number, kind?: Hit['kind']]>> = {
  acts: [Role.keyword | Role.verb, 'act'],
  subjects: [Role.keyword, 'subject'],
  hints: [Role.keyword, 'hint'],
  levels: [Role.keyword, 'level'],
  light: [Role.keyword | Role.light, 'light'],
  minor: [Role.keyword | Role.minor, 'light'],
  surfaces: [Role.keyword | Role.surface, 'light'],
  pairVerbs: [Role.pairVerb],
  pairObjects: [Role.pairObject],
  verbs: [Role.verb],
  falseFriends: [Role.falseFriend],
  negations: [Role.negation],
  negationsAfter: [Role.negationAfter],
  exclusionHeadings: [Role.exclusionHeading],
  falseNegations: [Role.falseNegation],
  hedges: [Role.hedge],
  weakLookups: [Role.weakLookup],
  prepositions: [Role.preposition],
  questions: [Role.question],
  particles: [Role.particle],
  lookups: [Role.lookup],
  requests: [Role.request],
  wishes: [Role.wish],
  modals: [Role.modal],
  reports: [Role.report],
  narrations: [Role.report],
  widenings: [Role.widening],
  fillers: [Role.filler],
  joiners: [Role.joiner],
  conjunctions: [Role.conjunction],
  turns: [Role.turn],
};

export type Weight = Pick<Hit, 'tier' | 'kind' | 'rule' | 'pack'>;

export interface PairSide {
  pair: number;
  tier: Tier;
  term: string;
  pack: string;
}

/** All that the vocabulary says about one phrase. */
export interface Meaning {
  key: string;
  roles: number;
  weight: Weight | undefined;
  verbOf: PairSide[];
  objectOf: PairSide[];
}

/** A node of a trie over tokens. It is grown from the sorted table only as far as texts lead into it. */
export interface Branch {
  prefix: string;
  table: string;
  meaning: Meaning | undefined;
  /** Absent where no phrase goes on. `null` marks a token that is known to lead nowhere. */
  next: Map<string, Branch | null> | undefined;
}

const RECENT_WORDS = 8192;
const MOST_STEPS_REMEMBERED = 200_000;

export function hitKindOf(list: ListName): Hit['kind'] | undefined {
  return LISTS[list]?.[1];
}

function meaningOf(key: string, rows: readonly Row[], senses: readonly Sense[]): Meaning {
  const meaning: Meaning = { key, roles: 0, weight: undefined, verbOf: [], objectOf: [] };
  for (const { sense, term } of rows) {
    const { list, pack, tier = 'T1', pair } = senses[sense] as Sense;
    const kind = hitKindOf(list);
    meaning.roles |= LISTS[list]?.[0] ?? 0;
    if (kind) meaning.weight = { tier, kind, rule: term, pack };
    if (pair !== undefined) meaning[list === 'pairVerbs' ? 'verbOf' : 'objectOf'].push({ pair, tier, term, pack });
  }
  return meaning;
}

export class Lexicon {
  private readonly root: Branch;
  private readonly senses: readonly Sense[];
  private steps = 0;
  // Every token takes a step from the root, so that step is cached where no string has to be hashed.
  private readonly recentWords = new Array<Word | undefined>(RECENT_WORDS);
  private readonly recentBranches = new Array<Branch | null>(RECENT_WORDS);

  constructor({ phrases, senses }: GradingRules) {
    this.root = { prefix: '', table: phrases, meaning: undefined, next: new Map() };
    this.senses = senses;
  }

  start(word: Word): Branch | null {
    const slot = word.id % RECENT_WORDS;
    if (this.recentWords[slot] !== word) {
      this.recentWords[slot] = word;
      this.recentBranches[slot] = this.step(this.root, word.key);
    }
    return this.recentBranches[slot] ?? null;
  }

  step(from: Branch, key: string): Branch | null {
    if (!from.next) return null;
    const known = from.next.get(key);
    return known === undefined ? this.grow(from, key) : known;
  }

  private grow(from: Branch, key: string): Branch | null {
    // A gateway meets new words for ever.
    if (++this.steps % MOST_STEPS_REMEMBERED === 0) {
      this.root.next?.clear();
      this.recentWords.fill(undefined);
    }
    const prefix = from.prefix + key;
    const table = narrowTable(from.table, prefix);
    const own = table.startsWith(`${prefix}\t`) ? narrowTable(table, `${prefix}\t`) : '';
    const meaning = own ? meaningOf(prefix, readTable(own), this.senses) : undefined;
    const branch = table ? { prefix, table, meaning, next: own.length < table.length ? new Map() : undefined } : null;
    from.next?.set(key, branch);
    return branch;
  }
}

export const lexiconOf = oncePerRules((rules) => new Lexicon(rules));
