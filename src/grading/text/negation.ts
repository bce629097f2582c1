import { Kind } from './characters.js';
import { Role } from './lexicon.js';
import { CONTENT, type Phrase, plays } from './phrases.js';
import { gap, isChinese, LINKING, type Reading, tokenAt } from './reading.js';

export const EXCLUDING = Role.negation | Role.negationAfter | Role.exclusionHeading;

/** How many unknown tokens an item of a list may have on either side of its keyword. */
const ITEM_SLACK = 2;
const NEARBY_PHRASES = 4;
const LONGEST_ITEM = 6;
const LONGEST_LIST = 60;
const LIST_START = /^\**:\**[ \t]*$|^[*: \t]*(\r?\n){1,2}[ \t]*[-*+•] ?(\[ ?\] ?)?$/;
const NEXT_LINE = /^[*: \t]*(\r?\n){1,2}[ \t]*$/;
const NEXT_BULLET = /^[ \t\r]*\n[ \t]*[-*+•] ?(\[ ?\] ?)?$/;

function isCancelled({ phrases }: Reading, index: number): boolean {
  const negation = phrases[index] as Phrase;
  return phrases
    .slice(Math.max(0, index - NEARBY_PHRASES), index + NEARBY_PHRASES)
    .some((other) => plays(other, Role.falseNegation) && gap(other, negation) < 0 && gap(negation, other) < 0);
}

function endsItem(reading: Reading, index: number, slack: number): boolean {
  const phrase = reading.phrases[index] as Phrase;
  const next = reading.phrases.slice(index + 1, index + NEARBY_PHRASES).find(({ first }) => first > phrase.last);
  for (let at = phrase.last + 1; at <= phrase.last + 1 + slack; at++) {
    if (tokenAt(reading, at).pause > 0 || (next?.first === at && plays(next, LINKING))) return true;
  }
  return false;
}

/** Whether the phrase at `index`, in a later part than `previous`, is the next item of the same list. */
function continuesList(reading: Reading, index: number, previous: Phrase, link: Phrase | undefined): boolean {
  const phrase = reading.phrases[index] as Phrase;
  const itemStart = link?.first === phrase.part ? link.last + 1 : phrase.part;
  if (phrase.part - previous.last - 1 > ITEM_SLACK || phrase.first - itemStart > ITEM_SLACK) return false;
  const isJoined = link?.first === phrase.part && plays(link, Role.joiner);
  if (phrase.clause !== previous.clause) {
    // Only English lists its items with commas.
    if (isChinese(reading, phrase) || tokenAt(reading, phrase.clause).pause !== Kind.comma) return false;
    return isJoined || endsItem(reading, index, plays(phrase, Role.verb) ? 0 : 1);
  }
  return isJoined || endsItem(reading, index, ITEM_SLACK * Number(!plays(phrase, Role.verb)));
}

function negateForward(reading: Reading, index: number, window: number): void {
  const { phrases } = reading;
  const negation = phrases[index] as Phrase;
  let previous = negation;
  let link: Phrase | undefined;
  for (let at = index + 1; at < phrases.length; at++) {
    const phrase = phrases[at] as Phrase;
    if (phrase.sentence !== negation.sentence || plays(phrase, Role.turn | Role.request)) return;
    if (plays(phrase, Role.negation) && phrase.first > negation.last) return;
    if (plays(phrase, LINKING)) link = phrase;
    if (!plays(phrase, CONTENT)) continue;
    const isInWindow = phrase.clause === negation.clause && gap(negation, phrase) <= window;
    const isNewRequest = phrase.opens && plays(phrase, Role.verb);
    // In 不改样式上线 the negation is spent on the light work.
    if (
      plays(previous, Role.light) &&
      phrase.meaning.weight?.kind === 'act' &&
      isChinese(reading, phrase) &&
      gap(previous, phrase) === 0
    )
      return;
    const isReached =
      phrase.part === previous.part
        ? isInWindow || (previous !== negation && gap(previous, phrase) <= 1 && !plays(phrase, Role.verb))
        : (isInWindow && !isNewRequest) || continuesList(reading, at, previous, link);
    if (!isReached) return;
    phrase.negatedBy = negation;
    previous = phrase;
  }
}

function textBefore(reading: Reading, at: number): string {
  return reading.text.slice(tokenAt(reading, at - 1).end, tokenAt(reading, at).start).normalize('NFKC');
}

/** `不要动：` over short items, on the same line or as the bullets or numbered lines below it. */
function negateListBelow(reading: Reading, index: number): void {
  const { phrases } = reading;
  const negation = phrases[index] as Phrase;
  const start = negation.last + 1;
  let end = start;
  let number = 1;
  for (let item = start; end < Math.min(reading.tokens.length - 1, start + LONGEST_LIST); end++) {
    const { pause, word } = tokenAt(reading, end);
    const between = textBefore(reading, end);
    if (word.key === `${number} ` && (end === start || number > 1) && NEXT_LINE.test(between)) {
      number++;
      item = ++end;
      continue;
    }
    if (end === start ? !LIST_START.test(between) : pause >= Kind.comma && !NEXT_BULLET.test(between)) break;
    if (pause > 0) item = end;
    if (end - item < LONGEST_ITEM) continue;
    end = item;
    break;
  }
  for (let at = index + 1; at < phrases.length && (phrases[at] as Phrase).first < end; at++) {
    const phrase = phrases[at] as Phrase;
    if (plays(phrase, Role.turn | Role.request | Role.wish)) return;
    if (plays(phrase, CONTENT)) phrase.negatedBy = negation;
  }
}

/** 数据库不用动. What a verb governs is not excluded: in 改数据库前端不用动, only 前端 is. */
function negateBackward(reading: Reading, index: number, window: number): void {
  const { phrases } = reading;
  const negation = phrases[index] as Phrase;
  const reached: Phrase[] = [];
  let next = negation;
  for (let at = index - 1; at >= 0; at--) {
    const phrase = phrases[at] as Phrase;
    if (phrase.clause !== negation.clause || plays(phrase, Role.turn | Role.negationAfter)) break;
    if (!plays(phrase, CONTENT) || phrase.last >= negation.first) continue;
    // Neither the 部署 of 部署脚本 nor that of "the deploy script" is a verb.
    const isNoun = phrases[at - 1]?.first === phrase.first || reading.tokens[phrase.first - 1]?.word.key === 'the ';
    const isVerb = plays(phrase, Role.verb) && !isNoun;
    const governs = isVerb && phrase.opens && phrase.part === next.part && next !== negation;
    if (governs && gap(phrase, next) >= 0 && gap(phrase, next) <= window) {
      if (gap(phrase, next) <= ITEM_SLACK) reached.pop();
      break;
    }
    if (gap(phrase, next) > (next === negation && !isVerb ? window : ITEM_SLACK + 1)) break;
    reached.push(phrase);
    next = phrase;
  }
  for (const phrase of reached) phrase.negatedBy = negation;
}

/** Sets `negatedBy` on each phrase that the text excludes from the task. */
export function markNegated(reading: Reading, window: number): void {
  const { phrases } = reading;
  let hedged: Set<number> | undefined;
  for (let index = 0; index < phrases.length; index++) {
    const phrase = phrases[index] as Phrase;
    if (!plays(phrase, EXCLUDING) || isCancelled(reading, index)) continue;
    hedged ??= new Set(phrases.filter((other) => plays(other, Role.hedge)).map(({ clause }) => clause));
    if (hedged.has(phrase.clause)) continue;
    if (plays(phrase, Role.negationAfter) && endsItem(reading, index, 1)) negateBackward(reading, index, window);
    if (plays(phrase, Role.negation)) negateForward(reading, index, window);
    if (phrase.opens && tokenAt(reading, phrase.last + 1).pause >= Kind.colon) negateListBelow(reading, index);
  }
}
