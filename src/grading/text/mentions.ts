import { Kind } from './characters.js';
import type { Keyword } from './keywords.js';
import { Role } from './lexicon.js';
import { type Phrase, plays } from './phrases.js';
import { gap, isChinese, LINKING, type Reading, tokenAt } from './reading.js';

/** The most tokens between a keyword and the light work that it is mentioned in. */
const REACH = 12;
const NARRATION_REACH = 36;
const TOPIC_REACH = 6;
const ACT_REACH = 4;
const OBJECT_REACH = 2;
const LONGEST_HEADING = 7;
const LONGEST_FILE_NAME = 40;
const REST_OF_FILE_NAME = /^[\w-]*\.[a-z]{1,4}\b/i;
const LOCATIVES = ['里', '中'];
export const MARKING = Role.light | Role.minor | Role.surface;

/** What one sentence says of its own weight. */
interface Tone {
  /** The markers in a short heading, such as `fix(ui):`. */
  heading: Phrase[];
  /** The first light work, or verb of small work, in it. */
  small?: Phrase;
  /** The first light work, or sign of a small change, in it. */
  slight?: Phrase;
  /** Light work, or a part of an interface, in the clause after its heading. */
  topic?: Phrase;
  /** Its first sign that it tells what happened, as a bug report does. */
  report?: Phrase;
  /** Its first "don't forget", which turns to other work. */
  reminder?: Phrase;
}

export type Tones = ReadonlyMap<number, Tone>;

function isLive(phrase: Phrase, roles: number): boolean {
  return plays(phrase, roles) && !phrase.negatedBy;
}

function isInHeading(reading: Reading, { sentence, last }: Phrase): boolean {
  for (let at = sentence + 1; at <= sentence + LONGEST_HEADING; at++) {
    const { pause } = tokenAt(reading, at);
    if (pause >= Kind.colon || pause === Kind.comma) return pause === Kind.colon && last < at;
  }
  return false;
}

/** In "comment system" and 文档管理功能 the light word only says which feature, so it marks nothing as light. */
export function dropModifiers(reading: Reading): void {
  reading.phrases.forEach((phrase, index) => {
    const next = reading.phrases[index + 1];
    if (!next || !plays(phrase, MARKING) || plays(phrase, Role.verb) || plays(next, Role.verb | Role.pairVerb)) return;
    const isCompound =
      next.part === phrase.part && gap(phrase, next) >= 0 && gap(phrase, next) <= Number(isChinese(reading, next));
    if (isCompound && next.meaning.weight?.kind === 'hint') phrase.roles &= ~MARKING;
  });
}

/** "Not only a new icon, but a playlist editor" names light work to say that there is more. */
export function dropOutgrown({ phrases }: Reading): void {
  let widening: Phrase | undefined;
  for (const phrase of phrases) {
    if (plays(phrase, Role.widening)) widening = phrase;
    else if (phrase.part === widening?.part && phrase.meaning.weight?.tier === 'T1') phrase.roles = 0;
  }
}

/** The `auth` of `fix(auth):`. */
function isScope(reading: Reading, phrase: Phrase): boolean {
  return tokenAt(reading, phrase.clause).pause === Kind.bracket && isInHeading(reading, phrase);
}

function isCommitType(reading: Reading, phrase: Phrase): boolean {
  const { pause } = tokenAt(reading, phrase.last + 1);
  const isAlone = phrase.first === phrase.sentence && (pause === Kind.colon || pause === Kind.bracket);
  return isAlone && phrase.meaning.weight?.kind !== 'subject' && !isChinese(reading, phrase);
}

function addToTone(reading: Reading, tone: Tone, phrase: Phrase): void {
  // The `settings` of `feat(settings):` says where the work is, not how small.
  if (plays(phrase, Role.minor) && !plays(phrase, Role.verb) && isScope(reading, phrase)) return;
  const { pause } = tokenAt(reading, phrase.part);
  const startsBody = pause === Kind.colon && phrase.first - phrase.part <= TOPIC_REACH;
  if (startsBody && plays(phrase, Role.light | Role.surface)) tone.topic ??= phrase;
  if (plays(phrase, Role.light | Role.verb)) tone.small ??= phrase;
  if (plays(phrase, Role.light | Role.minor)) tone.slight ??= phrase;
  // After a turn, as in "not just the styles:", it does not head what follows.
  if (plays(phrase, MARKING) && pause > 0 && isInHeading(reading, phrase)) tone.heading.push(phrase);
}

export function findTones(reading: Reading): Tones {
  const tones = new Map<number, Tone>();
  for (const phrase of reading.phrases) {
    const { weight } = phrase.meaning;
    const known = tones.get(phrase.sentence);
    if (known && plays(phrase, Role.turn) && plays(phrase, Role.request)) known.reminder ??= phrase;
    const isSmall = isLive(phrase, Role.keyword) && weight?.tier === 'T1' && weight.kind !== 'subject';
    if (!isSmall && !plays(phrase, Role.report)) continue;
    const tone = known ?? { heading: [] };
    if (isSmall) addToTone(reading, tone, phrase);
    else tone.report ??= phrase;
    tones.set(phrase.sentence, tone);
  }
  return tones;
}

/** "No tests needed deploy now": what follows shows a verb, though no pause comes before it. */
function runsOn(reading: Reading, head: Phrase, tail: number): boolean {
  const [last, next] = [reading.phrases[tail] as Phrase, reading.phrases[tail + 1]];
  const isInfinitive = head.first > 0 && tokenAt(reading, head.first - 1).word.key === 'to ';
  const hasObject = next?.part === head.part && gap(last, next) === 0 && plays(next, Role.filler);
  return hasObject && !isInfinitive && !tokenAt(reading, head.first).word.inflected;
}

/** The phrase at `index` starts work of its own, which nothing before it makes light. */
function startsWork(reading: Reading, index: number): boolean {
  const phrase = reading.phrases[index] as Phrase;
  if (!plays(phrase, Role.verb)) return plays(phrase, Role.request);
  return isChinese(reading, phrase) || runsOn(reading, phrase, index);
}

/** 协议文档, "auth tests". It may be shared by a list: "the auth and database docs". */
function markerAfter({ phrases }: Reading, keyword: Keyword, roles: number, reach: number): Phrase | undefined {
  const { tier, kind } = keyword.weight;
  const barriers =
    Role.turn | (tier === 'T3' ? Role.hedge : 0) | (tier === 'T3' || kind === 'act' ? Role.preposition : 0);
  let previous = phrases[keyword.tail] as Phrase;
  for (let at = keyword.tail + 1; at < phrases.length; at++) {
    const phrase = phrases[at] as Phrase;
    if (phrase.clause !== previous.clause || gap(keyword, phrase) > reach || plays(phrase, barriers)) break;
    if (plays(phrase, LINKING | Role.filler)) continue;
    const isNextItem = phrase.meaning.weight?.kind === 'subject' && gap(previous, phrase) <= 1;
    if (phrase.part !== previous.part && !isNextItem) break;
    if (isLive(phrase, roles) && phrase.last > keyword.last) return phrase;
    if (kind === 'act' && plays(phrase, Role.verb) && phrase.first > keyword.last) break;
    previous = phrase;
  }
  return undefined;
}

/**
 * "A typo in the protocol", 文档里提一下协议. For a T3 keyword, not "test database", where the light word only says
 * which, nor 改文案后改数据库, where a verb of its own comes between.
 */
function markerBefore(reading: Reading, keyword: Keyword, roles: number): Phrase | undefined {
  const head = reading.phrases[keyword.head] as Phrase;
  const isStrict = keyword.weight.tier === 'T3';
  const barriers = keyword.weight.kind === 'act' ? Role.wish | Role.request | Role.report : 0;
  let { part } = head;
  let hasOwnVerb = false;
  for (let at = keyword.head - 1; at >= 0; at--) {
    const phrase = reading.phrases[at] as Phrase;
    const distance = gap(phrase, keyword);
    const isEarlierItem = phrase.meaning.weight?.kind === 'subject' && distance <= 1 && phrase.clause === head.clause;
    if (isEarlierItem) part = phrase.part;
    if (phrase.part !== part || distance > REACH || plays(phrase, barriers)) break;
    const isVerb = plays(phrase, Role.verb);
    const isPlace = LOCATIVES.includes(tokenAt(reading, phrase.last + 1).word.key);
    if (isLive(phrase, roles) && (!isStrict || isPlace || (!hasOwnVerb && (distance !== 0 || isVerb)))) return phrase;
    hasOwnVerb ||= distance >= 0 && startsWork(reading, at);
  }
  return undefined;
}

/** A heading speaks for the clause that follows it, and for no later one. */
function markerInHeading(reading: Reading, head: Phrase, roles: number, tone: Tone): Phrase | undefined {
  if (tokenAt(reading, head.clause).pause < Kind.bracket) return undefined;
  return tone.heading.find((marker) => plays(marker, roles)) ?? (isScope(reading, head) ? tone.topic : undefined);
}

function isImperative(reading: Reading, keyword: Keyword, head: Phrase): boolean {
  const previous = reading.phrases[keyword.head - 1];
  const isObject = plays(previous, Role.preposition) && previous?.last === head.first - 1;
  return head.opens && !isObject && !tokenAt(reading, head.first).word.inflected && !isScope(reading, head);
}

/** An act is only mentioned where it is used as a noun ("the deploy guide"), or done to something light. */
function markerOfAct(reading: Reading, keyword: Keyword, head: Phrase, tone: Tone): Phrase | undefined {
  const roles = Role.light | (keyword.weight.tier === 'T3' ? Role.surface : 0);
  const isPair = keyword.head !== keyword.tail;
  const adjoining = markerAfter(reading, keyword, roles, isPair ? OBJECT_REACH : 0);
  if (adjoining) return adjoining;
  const chinese = isChinese(reading, head);
  if (isImperative(reading, keyword, head) || (!chinese && runsOn(reading, head, keyword.tail))) {
    // To refactor some tests is light work. To deploy some docs may not be.
    return markerAfter(
      reading,
      keyword,
      Role.light,
      keyword.weight.tier === 'T3' || chinese ? Number(chinese) : OBJECT_REACH,
    );
  }
  return (
    markerAfter(reading, keyword, Role.light, ACT_REACH) ??
    // "In production" says where the work is done, however light.
    (chinese || plays(head, Role.preposition) ? undefined : markerBefore(reading, keyword, Role.light)) ??
    markerInHeading(reading, head, roles, tone)
  );
}

/** A hint that is a verb gives way to small work that it acts on; any other, to small work in its sentence. */
function markerOfHint(reading: Reading, keyword: Keyword, head: Phrase, tone: Tone): Phrase | undefined {
  const isVerb = plays(head, Role.verb | Role.pairVerb) && (head.opens || isChinese(reading, head));
  const isPair = keyword.head !== keyword.tail;
  if (!isVerb) {
    const followsReminder = tone.reminder !== undefined && tone.reminder.first < head.first;
    const namesFeature = tokenAt(reading, head.sentence).word.key === 'feat ' && !isScope(reading, head);
    const slight = tone.slight?.part === head.part ? tone.slight : undefined;
    const inSentence = tone.small ?? (isPair ? undefined : (tone.report ?? slight));
    return (followsReminder || namesFeature ? undefined : inSentence) ?? markerAfter(reading, keyword, MARKING, 1);
  }
  const roles = Role.light | Role.minor;
  return (
    markerAfter(reading, keyword, Role.light, isPair ? ACT_REACH : REACH) ??
    markerAfter(reading, keyword, Role.minor, isChinese(reading, head) ? REACH : OBJECT_REACH - 2 * Number(isPair)) ??
    (isPair ? undefined : markerAfter(reading, keyword, Role.surface, OBJECT_REACH)) ??
    // In 给文章增加搜索功能 the article is only where the feature goes.
    (isPair && isChinese(reading, head) ? undefined : markerBefore(reading, keyword, roles)) ??
    markerInHeading(reading, head, roles, tone)
  );
}

/** "When I tried it, nothing was saved in the database" tells of the database, and asks for no work on it. */
function narrationBefore(reading: Reading, keyword: Keyword, head: Phrase): Phrase | undefined {
  const { phrases } = reading;
  const asksForWork = (at: number): boolean =>
    startsWork(reading, at) || plays(phrases[at], Role.wish | (phrases[at]?.opens ? Role.verb : 0));
  for (let at = keyword.tail + 1; at <= keyword.tail + ACT_REACH && phrases[at]?.clause === head.clause; at++) {
    if (asksForWork(at)) return undefined;
  }
  for (let at = keyword.head - 1; at >= 0; at--) {
    const phrase = phrases[at] as Phrase;
    if (phrase.sentence !== head.sentence || gap(phrase, keyword) > NARRATION_REACH || asksForWork(at)) break;
    if (plays(phrase, Role.narration)) return phrase;
  }
  return undefined;
}

/** In `migrate_users.py 的注释` the act names a file, unless a verb before it does something with that file. */
function onlyNamesFile(reading: Reading, keyword: Keyword, head: Phrase): boolean {
  const { end } = tokenAt(reading, keyword.last);
  if (!REST_OF_FILE_NAME.test(reading.text.slice(end, end + LONGEST_FILE_NAME).normalize('NFKC'))) return false;
  const earlier = reading.phrases.slice(Math.max(0, keyword.head - ACT_REACH), keyword.head);
  return !earlier.some((phrase) => phrase.part === head.part && plays(phrase, Role.verb));
}

/** The light work beside which a keyword is only mentioned, if there is any. */
export function findMention(reading: Reading, keyword: Keyword, tones: Tones): Phrase | undefined {
  const { kind, tier } = keyword.weight;
  const head = reading.phrases[keyword.head] as Phrase;
  const tone = tones.get(head.sentence);
  if (tier === 'T1' || kind === 'level' || keyword.negatedBy) return undefined;
  // A T2 subject keeps its tier there, so that a report of a broken login is still reviewed.
  const mayBeBackground = reading.roles & Role.narration && (kind === 'hint' || (kind === 'subject' && tier === 'T3'));
  const narration = mayBeBackground ? narrationBefore(reading, keyword, head) : undefined;
  if (narration || !tone) return narration;
  // The type of a commit says less than the rest of it: "feat: update the copy".
  if (tier === 'T2' && tone.slight && isCommitType(reading, head)) return tone.slight;
  if (kind === 'act' && !onlyNamesFile(reading, keyword, head)) return markerOfAct(reading, keyword, head, tone);
  if (kind === 'hint') return markerOfHint(reading, keyword, head, tone);
  const roles = Role.light | Role.surface;
  return (
    markerAfter(reading, keyword, Role.light, REACH) ??
    markerAfter(reading, keyword, Role.surface, tier === 'T3' ? REACH : ACT_REACH) ??
    markerBefore(reading, keyword, Role.light) ??
    markerInHeading(reading, head, roles, tone)
  );
}
