import { type PairSide, Role, type Weight } from '../lexicon.js';
import { type Phrase, plays } from '../phrases.js';
import { gap, isChinese, isInflected, type Reading, tokenAt } from '../reading.js';
import { type Search, search, type TextRule } from './rule.js';

/** Stands between the verb and the object in the name of a pair: `drop ... column`. */
export const PAIR_GAP = ' ... ';

/** "Add" and "column" are each harmless, and an act together. These rules look for the verb, from its object. */
export interface PairRule extends TextRule, Omit<Search, 'finds'> {
  when(reading: Reading, verb: Phrase, object: Phrase, weight: Weight): unknown;
}

const SEPARATING = Role.negation | Role.negationAfter | Role.preposition | Role.turn;

/** Whether a phrase with one of these roles stands before this one in its clause. */
function follows(reading: Reading, phrase: Phrase, finds: number): boolean {
  return search(reading, phrase, { side: 'before', within: 'clause', reach: 8, finds }) !== undefined;
}

function endsWithin({ tokens }: Reading, { last }: Phrase, count: number): boolean {
  return tokens.slice(last + 1, last + 1 + count).some(({ pause }) => pause > 0);
}

export const PAIR_RULES: readonly PairRule[] = [
  {
    name: 'verb-then-object',
    example: 'Add a nullable email column',
    counterExample: 'Add a tooltip to the email column',
    side: 'before',
    within: 'clause',
    reach: { english: 5, chinese: 10 },
    stopsAt: SEPARATING | Role.openingOrder,
    // "Add a link to the page" adds no page.
    when: ({ tokens, phrases }, verb, object, { kind }) =>
      !phrases
        .slice(verb.index, object.index)
        .some((each) => plays(each, Role.light) && gap(each, object) > 0 && each !== verb) &&
      (kind === 'act' || !tokens.slice(verb.last + 2, object.first).some(({ word }) => /^(to|in|on) $/.test(word.key))),
  },
  {
    name: 'object-then-verb',
    example: '把日志表清空',
    counterExample: '日志表页面清空按钮的颜色不对',
    side: 'after',
    within: 'clause',
    reach: { english: 5, chinese: 8 },
    stopsAt: Role.negation | Role.negationAfter | Role.preposition | Role.light,
    // The verb must have no object of its own: it is passive, or ends its clause, or 把 has moved its object.
    when: (reading, verb, object) =>
      (verb.part === object.part || (verb.part === object.last + 1 && isChinese(reading, verb))) &&
      (reading.tokens.slice(object.part, verb.last + 2).some(({ word }) => word.ideograph)
        ? endsWithin(reading, verb, 3) || follows(reading, object, Role.request)
        : isInflected(reading, verb) && (gap(object, verb) <= 1 || follows(reading, verb, Role.wish))),
  },
  {
    name: 'verb-after-a-look-up',
    example: 'Find the stale indexes, then drop them',
    counterExample: 'Find the stale indexes, then drop a note',
    side: 'after',
    within: 'sentence',
    reach: 12,
    when: (reading, verb, object) =>
      follows(reading, object, Role.lookup) &&
      verb.part !== object.part &&
      (isChinese(reading, verb)
        ? endsWithin(reading, verb, 1)
        : /^(it|them) $/.test(tokenAt(reading, verb.last + 1).word.key)),
  },
];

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

/** The verb that makes a pair with this object, what the pair weighs, and the rule that found it. */
export function findPair(
  reading: Reading,
  object: Phrase,
  pairsOff: readonly string[],
): { rule: string; verb: Phrase; weight: Weight } | undefined {
  for (const rule of PAIR_RULES) {
    let weight: Weight | undefined;
    const { side, within, reach, stopsAt } = rule;
    const verb = search(reading, object, { side, within, reach, stopsAt, finds: Role.pairVerb }, (each) => {
      weight = each.last < object.first || each.first > object.last ? weigh(each, object, pairsOff) : undefined;
      return weight && rule.when(reading, each, object, weight);
    });
    if (verb && weight) return { rule: rule.name, verb, weight };
  }
  return undefined;
}
