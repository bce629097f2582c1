import { Kind } from './characters.js';
import type { Keyword } from './keywords.js';
import { Role } from './lexicon.js';
import { type Phrase, plays } from './phrases.js';
import { gap, isChinese, LINKING, type Reading, tokenAt } from './reading.js';

/** The most tokens between a keyword and the light work that it is mentioned in. */
const REACH = 12;
const ACT_REACH = 4;
const LONGEST_HEADING = 6;

function isLive(phrase: Phrase, roles: number): boolean {
  return plays(phrase, roles) && !phrase.negatedBy;
}

/** The marker in a short heading, such as `docs(api):`, for each sentence that has one. */
export function findHeadings(reading: Reading): Map<number, Phrase> {
  const headings = new Map<number, Phrase>();
  for (const phrase of reading.phrases) {
    if (phrase.clause !== phrase.sentence || !isLive(phrase, Role.light | Role.minor)) continue;
    for (let at = phrase.last + 1; at <= phrase.sentence + LONGEST_HEADING; at++) {
      const { pause } = tokenAt(reading, at);
      if (pause === Kind.colon && !plays(headings.get(phrase.sentence), Role.light))
        headings.set(phrase.sentence, phrase);
      if (pause >= Kind.colon) break;
    }
  }
  return headings;
}

/** 协议文档, "auth tests". It may be shared by a list: "the auth and database docs". */
function markerAfter({ phrases }: Reading, keyword: Keyword, roles: number, reach: number): Phrase | undefined {
  let previous = phrases[keyword.tail] as Phrase;
  for (let at = keyword.tail + 1; at < phrases.length; at++) {
    const phrase = phrases[at] as Phrase;
    if (phrase.clause !== previous.clause || gap(keyword, phrase) > reach || plays(phrase, Role.turn)) break;
    if (plays(phrase, LINKING | Role.filler)) continue;
    if (phrase.part !== previous.part && (phrase.meaning.weight?.kind !== 'subject' || gap(previous, phrase) > 1))
      break;
    if (isLive(phrase, roles) && phrase.last > keyword.last) return phrase;
    previous = phrase;
  }
  return undefined;
}

/** "A typo in the protocol". Not "test database", where the light word only says which, nor 改文案后改数据库. */
function markerBefore(reading: Reading, keyword: Keyword, roles: number): Phrase | undefined {
  const head = reading.phrases[keyword.head] as Phrase;
  const isHint = keyword.weight.kind === 'hint';
  for (let at = keyword.head - 1; at >= 0; at--) {
    const phrase = reading.phrases[at] as Phrase;
    if (phrase.part !== head.part || gap(phrase, keyword) > REACH) break;
    if (isLive(phrase, roles) && (isHint || gap(phrase, keyword) !== 0 || plays(phrase, Role.verb))) return phrase;
    if (!isHint && plays(phrase, Role.verb) && isChinese(reading, phrase) && gap(phrase, keyword) >= 0) break;
  }
  return undefined;
}

/** An act is only mentioned where it is used as a noun: "the deploy guide". */
function markerOfAct(reading: Reading, keyword: Keyword, heading: Phrase | undefined): Phrase | undefined {
  const head = reading.phrases[keyword.head] as Phrase;
  const { inflected } = tokenAt(reading, keyword.first).word;
  const isImperative = head.opens && !inflected;
  const after = markerAfter(reading, keyword, Role.light | Role.surface, 0);
  if (after && (plays(after, Role.light) || keyword.weight.tier === 'T3')) return after;
  if (isImperative) return undefined;
  const before = isChinese(reading, head) ? undefined : markerBefore(reading, keyword, Role.light);
  const isHeaded = heading && plays(heading, Role.light) && tokenAt(reading, head.clause).pause === Kind.colon;
  return markerAfter(reading, keyword, Role.light, ACT_REACH) ?? before ?? (isHeaded ? heading : undefined);
}

/** The light work beside which a keyword is only mentioned, if there is any. */
export function findMention(reading: Reading, keyword: Keyword, headings: Map<number, Phrase>): Phrase | undefined {
  const { kind, tier } = keyword.weight;
  if (tier === 'T1' || kind === 'level' || keyword.negatedBy) return undefined;
  const head = reading.phrases[keyword.head] as Phrase;
  const heading = headings.get(head.sentence);
  if (kind === 'act') return markerOfAct(reading, keyword, heading);
  const roles = Role.light | (kind === 'hint' ? Role.minor : 0) | (tier === 'T3' ? Role.surface : 0);
  const beside = markerAfter(reading, keyword, roles, REACH) ?? markerBefore(reading, keyword, roles);
  const isFirstAfterHeading = head.clause === head.sentence || tokenAt(reading, head.clause).pause >= Kind.bracket;
  return beside ?? (plays(heading, roles) && (isFirstAfterHeading || kind === 'hint') ? heading : undefined);
}
