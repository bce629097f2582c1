import type { Span } from '../task.js';
import { Kind } from './characters.js';
import { type Lexicon, Role, type Weight } from './lexicon.js';
import { findPhrases, type Phrase, plays } from './phrases.js';
import { type Token, tokenize } from './tokens.js';

/** A text, with the tokens of one passage of it and the phrases known among them. */
export interface Reading {
  text: string;
  tokens: readonly Token[];
  phrases: readonly Phrase[];
  namesHeavyAct: boolean;
}

export const LINKING = Role.joiner | Role.conjunction | Role.turn;
const LEADING = Role.request | Role.wish;

/** The verb of 改完文案后上线 starts a request of its own. Elsewhere 后 is too often part of a noun. */
function isNextStep(tokens: readonly Token[], phrase: Phrase): boolean {
  return plays(phrase, Role.verb) && phrase.first > 0 && tokens[phrase.first - 1]?.word.key === '后';
}

function placePhrases(tokens: readonly Token[], phrases: readonly Phrase[]): void {
  let sentence = 0;
  let clause = 0;
  let part = 0;
  let opening = 0;
  let placed = 0;
  for (const phrase of phrases) {
    for (; placed <= phrase.first; placed++) {
      const { pause } = tokens[placed] as Token;
      if (pause === 0) continue;
      part = opening = placed;
      if (pause >= Kind.comma) clause = placed;
      if (pause >= Kind.lineBreak) sentence = placed;
    }
    if (isNextStep(tokens, phrase) || plays(phrase, LINKING)) part = opening = phrase.first;
    phrase.sentence = sentence;
    phrase.clause = clause;
    phrase.part = part;
    phrase.opens = phrase.first <= opening;
    if (plays(phrase, LEADING) || (phrase.opens && plays(phrase, LINKING | Role.filler))) opening = phrase.last + 1;
  }
}

/** An English verb orders work where it opens its part, or has an object, as in "no tests needed deploy the app". */
function markOrders(tokens: readonly Token[], phrases: readonly Phrase[]): void {
  for (const verb of phrases) {
    if (!plays(verb, Role.verb | Role.pairVerb)) continue;
    const { ideograph, inflected } = (tokens[verb.first] as Token).word;
    const next = phrases[verb.index + 1];
    const adjoins = next?.part === verb.part && next.first === verb.last + 1;
    const hasObject = adjoins && plays(next, Role.filler) && !inflected && tokens[verb.first - 1]?.word.key !== 'to ';
    if (verb.opens || ideograph || hasObject) verb.roles |= Role.order;
    if (verb.opens && plays(verb, Role.verb) && phrases[verb.index - 1]?.first !== verb.first)
      verb.roles |= Role.openingOrder;
    // The "that" of "rotate that key" starts no clause.
    if (adjoins && tokens[next.first]?.word.key === 'that ') next.roles &= ~Role.preposition;
  }
}

function gatherRoles(phrases: readonly Phrase[]): void {
  for (let first = 0, end = 0; first < phrases.length; first = end) {
    let roles = 0;
    while (phrases[end]?.sentence === phrases[first]?.sentence) roles |= (phrases[end++] as Phrase).roles;
    for (let at = first; at < end; at++) (phrases[at] as Phrase).sentenceRoles = roles;
  }
}

export function read(lexicon: Lexicon, text: string, from: number, to: number): Reading {
  const tokens = tokenize(text, from, to);
  const phrases = findPhrases(lexicon, tokens);
  placePhrases(tokens, phrases);
  markOrders(tokens, phrases);
  gatherRoles(phrases);
  const namesHeavyAct = phrases.some((each) => kindOf(each) === 'act' && each.meaning.weight?.tier === 'T3');
  return { text, tokens, phrases, namesHeavyAct };
}

export function tokenAt({ tokens }: Reading, index: number): Token {
  return tokens[Math.min(index, tokens.length - 1)] as Token;
}

export function isChinese(reading: Reading, phrase: Phrase): boolean {
  return tokenAt(reading, phrase.first).word.ideograph;
}

export function isInflected(reading: Reading, phrase: Phrase): boolean {
  return tokenAt(reading, phrase.first).word.inflected;
}

/** The kind of hit that the phrase is here, if it is one. */
export function kindOf(phrase: Phrase): Weight['kind'] | undefined {
  return plays(phrase, Role.keyword) ? phrase.meaning.weight?.kind : undefined;
}

/** 创建的项目, 部署时: the verb says which or when, and asks for nothing. */
export function describes(reading: Reading, verb: Phrase): boolean {
  const { word, pause } = tokenAt(reading, verb.last + 1);
  return pause === 0 && (word.key === '的' || word.key === '时');
}

/** The number of tokens between two phrases; less than 0 if they overlap. */
export function gap(earlier: { last: number }, later: { first: number }): number {
  return later.first - earlier.last - 1;
}

export function spanOf(reading: Reading, { first, last }: { first: number; last: number }): Span {
  const { start } = tokenAt(reading, first);
  const { end } = tokenAt(reading, last);
  return { text: reading.text.slice(start, end), start, end };
}
