import type { Keyword } from './keywords.js';
import { type PairSide, Role, type Weight } from './lexicon.js';
import { type Phrase, plays } from './phrases.js';
import { gap, isChinese, type Reading, tokenAt } from './reading.js';

/** Stands between the verb and the object in the name of a pair: `drop ... column`. */
export const PAIR_GAP = ' ... ';

/** The most tokens between the two, by language and by which comes first. */
const REACH = { chinese: { verbFirst: 10, objectFirst: 8 }, english: { verbFirst: 5, objectFirst: 1 } };
/** "The tables should be dropped": a wish may stand between an English object and its verb. */
const PASSIVE_REACH = 5;
const PLACING = ['to ', 'in ', 'on '];
const PRONOUNS = ['it ', 'them '];
const NEARBY_PHRASES = 6;
const SEPARATING = Role.turn | Role.negation | Role.negationAfter | Role.preposition;

export function pairKey(verbKey: string, objectKey: string): string {
  return `${verbKey}\t${objectKey}`;
}

function weigh(verb: Phrase, object: Phrase, pairsOff: readonly string[]): Weight | undefined {
  let best: [PairSide, PairSide] | undefined;
  for (const side of object.meaning.objectOf) {
    const match = verb.meaning.verbOf.find(({ pair }) => pair === side.pair);
    if (match && (!best || side.tier > best[1].tier)) best = [match, side];
  }
  if (!best || pairsOff.includes(pairKey(verb.meaning.key, object.meaning.key))) return undefined;
  const [{ term }, { tier, pack, term: objectTerm }] = best;
  // Most tasks add something, so below T3 a pair is no more than a hint.
  return { tier, kind: tier === 'T3' ? 'act' : 'hint', rule: term + PAIR_GAP + objectTerm, pack };
}

/** In 旧表直接删掉 the 直接 starts no other work, as it does after a whole request. */
function isAdverbAfter(reading: Reading, object: Phrase, token: number): boolean {
  const { word, pause } = tokenAt(reading, token);
  return token === object.last + 1 && word.ideograph && pause === 0;
}

/** After its object, a verb must not have one of its own: 把表删了 and "keys rotated", but not 角色页新增按钮. */
function takesEarlierObject(reading: Reading, verb: Phrase, object: Phrase, index: number): boolean {
  if (verb.part !== object.part && !isAdverbAfter(reading, object, verb.part)) return false;
  const isEnglish = !isChinese(reading, verb) && !isChinese(reading, object);
  const movesObject = (phrase: Phrase): boolean =>
    phrase.part === object.part && plays(phrase, Role.request) && (!isEnglish || isChinese(reading, phrase));
  if (reading.phrases.slice(Math.max(0, index - 4), index).some(movesObject)) return true;
  if (isEnglish) return tokenAt(reading, verb.first).word.inflected;
  return [1, 2, 3].some((offset) => tokenAt(reading, verb.last + offset).pause > 0);
}

/** "Add a link to the page" adds no page. */
function namesPlace({ tokens }: Reading, verb: Phrase, object: Phrase): boolean {
  return tokens.slice(verb.last + 2, object.first).some(({ word }) => PLACING.includes(word.key));
}

/** The nearest verb, before (`step` -1) or after (1) the object at `index`, that makes a pair with it. */
function pairFrom(reading: Reading, index: number, step: number, pairsOff: readonly string[]): Keyword | undefined {
  const object = reading.phrases[index] as Phrase;
  let isWished = false;
  for (let at = index + step; at >= 0 && at < reading.phrases.length; at += step) {
    const verb = reading.phrases[at] as Phrase;
    const earlier = step < 0 ? verb : object;
    const later = step < 0 ? object : verb;
    const distance = gap(earlier, later);
    if (verb.clause !== object.clause || distance > REACH.chinese.verbFirst) return undefined;
    if (distance < 0) continue;
    const reach = isChinese(reading, verb) ? REACH.chinese : REACH.english;
    isWished ||= plays(verb, Role.wish) && distance <= 1;
    const objectFirst = isWished ? Math.max(reach.objectFirst, PASSIVE_REACH) : reach.objectFirst;
    const isNear = distance <= (step < 0 ? reach.verbFirst : objectFirst);
    const weight = isNear && plays(verb, Role.pairVerb) ? weigh(verb, object, pairsOff) : undefined;
    if (weight?.kind === 'hint' && step < 0 && namesPlace(reading, verb, object)) return undefined;
    if (weight && (step < 0 || takesEarlierObject(reading, verb, object, index))) {
      const head = Math.min(at, index);
      const tail = Math.max(at, index);
      return { weight, first: earlier.first, last: later.last, head, tail, negatedBy: verb.negatedBy };
    }
    const isOutermost = reading.phrases[at - 1]?.first !== verb.first;
    if (plays(verb, Role.light) && distance > 0) return undefined;
    const isDeterminer = tokenAt(reading, verb.first).word.key === 'that ' && distance <= 1;
    const isInside = isDeterminer || (plays(verb, Role.turn) && isAdverbAfter(reading, object, verb.first));
    if ((plays(verb, SEPARATING) && !isInside) || (isOutermost && verb.opens && plays(verb, Role.verb)))
      return undefined;
  }
  return undefined;
}

/** "List the unused tables and drop them", 查查哪些表没用，查完删掉: the verb acts on what was looked up. */
function pairAfterLookup(reading: Reading, index: number, pairsOff: readonly string[]): Keyword | undefined {
  const { phrases } = reading;
  const object = phrases[index] as Phrase;
  const isLookup = (phrase: Phrase): boolean => phrase.clause === object.clause && plays(phrase, Role.lookup);
  if (!phrases.slice(Math.max(0, index - NEARBY_PHRASES), index).some(isLookup)) return undefined;
  for (let at = index + 1; at <= index + NEARBY_PHRASES && phrases[at]?.sentence === object.sentence; at++) {
    const verb = phrases[at] as Phrase;
    const { word, pause } = tokenAt(reading, verb.last + 1);
    const refersBack = isChinese(reading, verb) ? pause > 0 : PRONOUNS.includes(word.key);
    const weight = refersBack && verb.part !== object.part ? weigh(verb, object, pairsOff) : undefined;
    if (weight) return { weight, first: object.first, last: verb.last, head: at, tail: at, negatedBy: verb.negatedBy };
  }
  return undefined;
}

/** Acts that take a verb and an object to tell: "add" and "column" are each harmless. */
export function findPairs(reading: Reading, pairsOff: readonly string[]): Keyword[] {
  const pairs: Keyword[] = [];
  for (let index = 0; index < reading.phrases.length; index++) {
    const phrase = reading.phrases[index] as Phrase;
    if (!plays(phrase, Role.pairObject)) continue;
    const pair =
      pairFrom(reading, index, -1, pairsOff) ??
      pairFrom(reading, index, 1, pairsOff) ??
      pairAfterLookup(reading, index, pairsOff);
    if (pair) pairs.push(pair);
  }
  return pairs;
}
