import { Kind } from './characters.js';
import { Role } from './lexicon.js';
import { type Phrase, plays } from './phrases.js';
import { gap, isChinese, LINKING, type Reading, tokenAt } from './reading.js';

const ASKING = Role.question | Role.lookup;

/** The phrases of one part of a clause. */
interface Part {
  phrases: Phrase[];
  /** Its clause ends in a question mark or a particle. */
  marked: boolean;
}

/** English asks at the start of a part, Chinese anywhere. */
function asks(reading: Reading, phrase: Phrase, roles: number): boolean {
  return plays(phrase, roles) && !phrase.negatedBy && (phrase.opens || isChinese(reading, phrase));
}

function clausesWithQuestionMark({ tokens, phrases }: Reading): Set<number> {
  const marked = new Set<number>();
  let clause = 0;
  for (let index = 1; index < tokens.length; index++) {
    const pause = tokens[index]?.pause ?? 0;
    if (pause === Kind.questionMark) marked.add(clause);
    if (pause >= Kind.comma) clause = index;
  }
  for (const phrase of phrases) {
    if (plays(phrase, Role.particle) && (tokens[phrase.last + 1]?.pause ?? 0) > 0) marked.add(phrase.clause);
  }
  return marked;
}

/** A list inside a question stays one part with it: "how do I build and deploy?", 迁移和回滚有什么区别. */
function continuesPart(reading: Reading, part: Part, phrase: Phrase): boolean {
  const previous = part.phrases.at(-1) as Phrase;
  if (phrase.part === previous.part) return true;
  if (phrase.clause !== previous.clause || plays(phrase, Role.turn)) return false;
  if (!plays(phrase, Role.conjunction)) return true;
  const isVerbList = plays(previous, Role.verb) && gap(previous, phrase) === 0;
  return isVerbList || (part.marked && asks(reading, part.phrases[0] as Phrase, Role.question));
}

function splitParts(reading: Reading, marked: ReadonlySet<number>): Part[] {
  const parts: Part[] = [];
  for (const phrase of reading.phrases) {
    const part = parts.at(-1);
    const isNewRequest = plays(phrase, Role.request) && phrase.opens && plays(part?.phrases.at(-1), LINKING);
    if (part && !isNewRequest && continuesPart(reading, part, phrase)) part.phrases.push(phrase);
    else parts.push({ phrases: [phrase], marked: marked.has(phrase.clause) });
  }
  return parts;
}

function requestsChange(reading: Reading, { phrases, marked }: Part): boolean {
  const asking = phrases.findIndex((phrase) => asks(reading, phrase, ASKING));
  const isQuestion = phrases.some((phrase) => asks(reading, phrase, Role.question));
  const isReport = phrases.some((phrase) => plays(phrase, Role.report));
  // What follows a question word or a look-up is what it asks about.
  const ungoverned = asking < 0 ? phrases : phrases.slice(0, asking);
  return ungoverned.some((phrase, index) => {
    if (phrase.negatedBy) return false;
    if (plays(phrase, Role.request))
      return asking < 0 && (phrases.length > 1 || tokenAt(reading, phrase.last + 1).pause === 0);
    if (plays(phrase, Role.wish)) return asking < 0 && !marked;
    if (!plays(phrase, Role.verb)) return false;
    if (isChinese(reading, phrase)) return !isQuestion && !marked && !isReport;
    const next = phrases[index + 1];
    const isNoun = next !== undefined && plays(next, Role.report) && gap(phrase, next) === 0;
    const isAskedAbout = marked && plays(phrases[index - 1], Role.wish);
    return phrase.opens && !isNoun && !isAskedAbout && !tokenAt(reading, phrase.first).word.inflected;
  });
}

/** Whether the text has a read-only form, and no request for change in any clause. */
export function isReadOnly(reading: Reading): boolean {
  const marked = clausesWithQuestionMark(reading);
  if (marked.size === 0 && !reading.phrases.some((phrase) => asks(reading, phrase, ASKING))) return false;
  return !splitParts(reading, marked).some((part) => requestsChange(reading, part));
}
