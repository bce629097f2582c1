import { Kind } from './characters.js';
import { type Branch, type Lexicon, type Meaning, Role } from './lexicon.js';
import { breaksPhrase, type Token } from './tokens.js';

/** A run of tokens that the vocabulary knows. The later passes fill in where it stands and what excludes it. */
export interface Phrase {
  meaning: Meaning;
  /** The roles that it plays here, which a longer phrase around it can take away. */
  roles: number;
  first: number;
  last: number;
  /** Each of these is the index of the first token of the stretch that holds the phrase. */
  sentence: number;
  clause: number;
  /** A clause has one part for each item or request in it. */
  part: number;
  /** Only lead-ins stand before it in its part, as before an imperative. */
  opens: boolean;
  /** Every role that a phrase of its sentence plays, so that a rule with nothing to find can be skipped. */
  sentenceRoles: number;
  /** Its place among the phrases of its passage. */
  index: number;
  /** The phrase that excludes it from the task, and the rule that says so. */
  negation: { phrase: Phrase; rule: string } | undefined;
}

export const CONTENT = Role.keyword | Role.verb | Role.pairVerb | Role.pairObject;
const NEGATING = Role.negation | Role.negationAfter | Role.falseNegation;

export function plays(phrase: Phrase | undefined, roles: number): boolean {
  return phrase !== undefined && (phrase.roles & roles) !== 0;
}

/** The roles that a phrase keeps inside a longer one. A light term never hides a heavier one; a false friend does. */
function rolesInside(inner: Meaning, outer: Phrase): number {
  const { weight } = outer.meaning;
  if (plays(outer, Role.falseFriend)) return 0;
  if (inner.weight && inner.weight.tier > (weight?.tier ?? 'T1')) return inner.roles & CONTENT;
  if (plays(outer, NEGATING)) return inner.roles & (Role.pairVerb | (plays(outer, Role.negation) ? 0 : Role.negation));
  if (!weight) return outer.roles & ~(Role.pairVerb | Role.pairObject) ? 0 : inner.roles & CONTENT;
  if (weight.kind === 'light') return 0;
  // "Drop the users table" is still a pair, but the 架构 of 信息架构 has given its weight to the longer term.
  const staysObject = weight.tier === 'T3' || (weight.kind === 'subject' && !inner.weight);
  return inner.roles & (Role.verb | Role.pairVerb | (staysObject ? Role.pairObject : 0));
}

/** What people put inside a term: "all our customers", 用户的数据. */
const INSERTED = new Set(['的', 'the ', 'our ', 'my ', 'of ']);
const MOST_INSERTED = 2;

function raises(meaning: Meaning | undefined): boolean {
  return meaning?.weight?.tier === 'T3' || (meaning?.objectOf.some(({ tier }) => tier === 'T3') ?? false);
}

/** Every known phrase, by first token and then longest first. */
export function findPhrases(lexicon: Lexicon, tokens: readonly Token[]): Phrase[] {
  const phrases: Phrase[] = [];
  const meanings: (Meaning | undefined)[] = [];
  let outer: Phrase | undefined;
  let hiddenUntil = -1;
  for (let first = 0; first < tokens.length - 1; first++) {
    let length = 0;
    let branch: Branch | null = lexicon.start((tokens[first] as Token).word);
    let isLoose = false;
    let skipped = 0;
    while (branch) {
      // A term may hold a line break or an inserted word. That is only assumed where it raises.
      meanings[length++] = skipped === 0 && (!isLoose || raises(branch.meaning)) ? branch.meaning : undefined;
      const { pause, word } = tokens[first + length] as Token;
      if (!branch.next || (breaksPhrase(pause) && pause !== Kind.lineBreak)) break;
      const next: Branch | null = lexicon.step(branch, word.key);
      skipped = !next && pause === 0 && INSERTED.has(word.key) ? skipped + 1 : 0;
      isLoose ||= pause === Kind.lineBreak || skipped > 0;
      if (skipped === 0 || skipped > MOST_INSERTED) branch = next;
    }
    for (let last = first + length - 1; last >= first && last > hiddenUntil; last--) {
      const meaning = meanings[last - first];
      const roles = meaning ? (outer && outer.last >= last ? rolesInside(meaning, outer) : meaning.roles) : 0;
      if (!meaning || roles === 0) continue;
      const phrase = {
        meaning,
        roles,
        first,
        last,
        sentence: 0,
        clause: 0,
        part: 0,
        opens: false,
        sentenceRoles: 0,
        index: phrases.length,
        negation: undefined,
      };
      phrases.push(phrase);
      if (!outer || last > outer.last) outer = phrase;
      if (roles & Role.falseFriend) hiddenUntil = last;
    }
  }
  return phrases;
}
