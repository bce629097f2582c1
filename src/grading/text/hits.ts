import type { GradingRules } from '../rules.js';
import type { Hit } from '../task.js';
import { lexiconOf, Role } from './lexicon.js';
import { type Phrase, plays } from './phrases.js';
import { type Reading, read, spanOf } from './reading.js';
import { IGNORING_RULES } from './rules/ignored.js';
import { findMention, type Keyword } from './rules/mentions.js';
import { markNegated } from './rules/negations.js';
import { findPair } from './rules/pairs.js';
import { findLevelTags, mentionPasted } from './rules/patterns.js';
import { asksSomething, findRequest } from './rules/requests.js';

export interface TextFindings {
  /** In the order that they start. */
  hits: Hit[];
  /** It asks something, and no clause requests a change. */
  readOnly: boolean;
}

/** No rule reaches past a full stop, so a long text is read a passage at a time, and holds few tokens in memory. */
const PASSAGE_LENGTH = 4096;
const FULL_STOP = /。|\.\s/g;

function endOfPassage(text: string, start: number): number {
  FULL_STOP.lastIndex = start + PASSAGE_LENGTH;
  return FULL_STOP.lastIndex < text.length && FULL_STOP.test(text) ? FULL_STOP.lastIndex : text.length;
}

/** A pair is negated when its verb is. */
function toHit(reading: Reading, keyword: Keyword, { negation }: Phrase, foundBy: string): Hit {
  const { weight, head, tail } = keyword;
  const { tier, kind, rule, pack } = weight;
  const { text, start, end } = spanOf(reading, { first: head.first, last: tail.last });
  const mention = negation || tier === 'T1' || kind === 'level' ? undefined : findMention(reading, keyword);
  const hit: Hit = { text, start, end, tier, kind, rule, pack, readBy: (negation ?? mention)?.rule ?? foundBy };
  if (negation) hit.negatedBy = spanOf(reading, negation.phrase);
  if (mention) hit.mentionedIn = spanOf(reading, mention.marker);
  return hit;
}

function addHits(rules: GradingRules, reading: Reading, hits: Hit[]): void {
  markNegated(reading, rules.negationWindow);
  for (const phrase of reading.phrases) {
    if (plays(phrase, Role.keyword) && IGNORING_RULES.some((rule) => rule.applies(reading, phrase))) {
      phrase.roles &= ~(Role.keyword | Role.light | Role.minor | Role.surface);
    }
  }
  for (const phrase of reading.phrases) {
    const { weight } = phrase.meaning;
    if (weight && plays(phrase, Role.keyword))
      hits.push(toHit(reading, { weight, head: phrase, tail: phrase }, phrase, 'keyword'));
    const pair =
      plays(phrase, Role.pairObject) &&
      phrase.sentenceRoles & Role.pairVerb &&
      findPair(reading, phrase, rules.pairsOff);
    if (!pair) continue;
    const [head, tail] = pair.verb.first < phrase.first ? [pair.verb, phrase] : [phrase, pair.verb];
    hits.push(toHit(reading, { weight: pair.weight, head, tail }, pair.verb, pair.rule));
  }
}

export function examineText(rules: GradingRules, text: string): TextFindings {
  const hits = findLevelTags(text);
  let asks = false;
  let requests = false;
  for (let start = 0, end = 0; start < text.length; start = end) {
    end = endOfPassage(text, start);
    const reading = read(lexiconOf(rules), text, start, end);
    addHits(rules, reading, hits);
    asks ||= !requests && asksSomething(reading);
    // Most tasks ask nothing, and then a request changes nothing.
    requests ||= (asks || end < text.length) && findRequest(reading) !== undefined;
  }
  hits.sort((a, b) => a.start - b.start);
  mentionPasted(text, hits);
  return { hits, readOnly: asks && !requests };
}
