import { Kind } from './characters.js';
import { Role } from './lexicon.js';
import { type Phrase, plays } from './phrases.js';
import { describes, gap, isChinese, isNextStep, LINKING, type Reading, tokenAt } from './reading.js';

const ASKING = Role.question | Role.lookup;
const REQUESTING = Role.request | Role.wish;
const FORMING = ASKING | Role.weakLookup | Role.particle;

/** The phrases of one part of a clause. */
interface Part {
  phrases: Phrase[];
  /** Its clause ends in a question mark or a particle. */
  marked: boolean;
  /** Its first question word. */
  question: Phrase | undefined;
  /** Its first sign that it tells what happened. */
  report: Phrase | undefined;
}

/** English asks at the start of a part. Chinese asks anywhere, unless the word is as often a noun. */
function asks(reading: Reading, phrase: Phrase, roles: number): boolean {
  if (!plays(phrase, roles) || phrase.negatedBy) return false;
  if (plays(phrase, Role.lookup) && tokenAt(reading, phrase.first).word.inflected) return false;
  return phrase.opens || (isChinese(reading, phrase) && !plays(phrase, Role.weakLookup));
}

function isFinalParticle(reading: Reading, phrase: Phrase): boolean {
  return plays(phrase, Role.particle) && tokenAt(reading, phrase.last + 1).pause > 0;
}

function clausesWithQuestionMark(reading: Reading): Set<number> {
  const { tokens, phrases } = reading;
  const marked = new Set<number>();
  let clause = 0;
  for (let index = 1; index < tokens.length; index++) {
    const pause = tokens[index]?.pause ?? 0;
    if (pause === Kind.questionMark) marked.add(clause);
    if (pause >= Kind.comma) clause = index;
  }
  for (const phrase of phrases) {
    if (isFinalParticle(reading, phrase)) marked.add(phrase.clause);
  }
  return marked;
}

/** "The patch", "a kernel update". */
function endsNounPhrase(reading: Reading, { phrases }: Part, last: Phrase): boolean {
  const before = phrases.at(-2);
  if (!before || gap(before, last) !== 0 || last.opens) return false;
  return plays(before, Role.filler) || (before.meaning.weight?.kind === 'subject' && !isChinese(reading, last));
}

/** A list inside a question stays one part with it: "how do I build and deploy?", 迁移和回滚有什么区别. */
function continuesPart(reading: Reading, part: Part, phrase: Phrase): boolean {
  const previous = part.phrases.at(-1) as Phrase;
  if (phrase.part === previous.part) return true;
  if (phrase.clause !== previous.clause || plays(phrase, Role.turn)) return false;
  if (isNextStep(reading.tokens, phrase)) return part.marked || part.question !== undefined;
  if (!plays(phrase, Role.conjunction)) return true;
  const isNoun = tokenAt(reading, previous.first).word.inflected || endsNounPhrase(reading, part, previous);
  const isVerbList = plays(previous, Role.verb) && gap(previous, phrase) === 0 && !isNoun;
  return isVerbList || (part.marked && asks(reading, part.phrases[0] as Phrase, Role.question));
}

function splitParts(reading: Reading, marked: ReadonlySet<number>): Part[] {
  const parts: Part[] = [];
  for (const phrase of reading.phrases) {
    let part = parts.at(-1);
    const isNewRequest = plays(phrase, Role.request) && phrase.opens && plays(part?.phrases.at(-1), LINKING);
    if (!part || isNewRequest || !continuesPart(reading, part, phrase)) {
      part = { phrases: [], marked: marked.has(phrase.clause), question: undefined, report: undefined };
      parts.push(part);
    }
    part.phrases.push(phrase);
    if (asks(reading, phrase, Role.question)) part.question ??= phrase;
    if (plays(phrase, Role.report)) part.report ??= phrase;
  }
  return parts;
}

/** 补一句如何重启内核: the question is what the verb is to write, not what the writer asks. */
function isEmbedded(reading: Reading, verb: Phrase, question: Phrase): boolean {
  const goesOn = [1, 2, 3].every((offset) => tokenAt(reading, question.last + offset).pause === 0);
  return goesOn && gap(verb, question) <= 2 && !isHeavyAct(verb);
}

/** 部署 and 迁移 are as often nouns as verbs. */
function isHeavyAct({ meaning: { weight } }: Phrase): boolean {
  return weight?.kind === 'act' && weight.tier > 'T1';
}

/** But for a last particle. */
function endsClause(reading: Reading, { last }: Phrase): boolean {
  return tokenAt(reading, last + 1).pause > 0 || tokenAt(reading, last + 2).pause > 0;
}

/** 能上线吗 and 上线可以吗, but not 上线了吗. */
function isProposed(reading: Reading, { phrases }: Part, index: number): boolean {
  const verb = phrases[index] as Phrase;
  const isBefore = (modal: Phrase): boolean => plays(modal, Role.modal) && gap(modal, verb) === 0;
  const isLast = (modal: Phrase): boolean => plays(modal, Role.modal) && endsClause(reading, modal);
  return phrases.slice(Math.max(0, index - 3), index).some(isBefore) || phrases.slice(-2).some(isLast);
}

function isChineseRequest(reading: Reading, part: Part, index: number): boolean {
  const { phrases, marked, question, report } = part;
  const verb = phrases[index] as Phrase;
  if (describes(reading, verb)) return false;
  if (marked) return !question && isProposed(reading, part, index);
  // 修复无法登录 asks for a fix, though it holds a report; 部署失败了 only reports.
  if (report && (!verb.opens || isHeavyAct(verb) || endsClause(reading, report))) return false;
  if (question) return isEmbedded(reading, verb, question);
  return !(isHeavyAct(verb) && phrases.slice(0, 3).some((phrase) => asks(reading, phrase, Role.weakLookup)));
}

function isEnglishRequest(reading: Reading, { phrases, marked }: Part, index: number): boolean {
  const [previous, verb, next] = [phrases[index - 1], phrases[index] as Phrase, phrases[index + 1]];
  const isNoun = next !== undefined && plays(next, Role.report) && gap(verb, next) === 0;
  const isAskedAbout = marked && plays(previous, Role.wish);
  return verb.opens && !isNoun && !isAskedAbout && !tokenAt(reading, verb.first).word.inflected;
}

/** 把, which only stands before something that is acted on. */
function movesObject(phrase: Phrase): boolean {
  return plays(phrase, Role.request) && plays(phrase, Role.preposition);
}

function requestsChange(reading: Reading, part: Part): boolean {
  const { phrases, marked } = part;
  const asking = phrases.findIndex((phrase) => asks(reading, phrase, ASKING));
  const onlyAsks = asking >= 0 || phrases.some((phrase) => asks(reading, phrase, Role.weakLookup));
  // 看下日志把服务回滚 goes on to a request with nothing between the two.
  if (!part.question && !marked && asking >= 0 && phrases.slice(asking).some(movesObject)) return true;
  // What follows a question word or a look-up is what it asks about.
  return (asking < 0 ? phrases : phrases.slice(0, asking)).some((phrase, index) => {
    if (phrase.negatedBy) return false;
    if (plays(phrase, Role.wish)) return !onlyAsks && !marked;
    if (plays(phrase, Role.request)) {
      const standsAlone = phrase.first === phrase.clause && tokenAt(reading, phrase.last + 1).pause > 0;
      const isPast = tokenAt(reading, Math.min(phrase.first + 1, phrase.last)).word.inflected;
      return !onlyAsks && !standsAlone && !isPast;
    }
    if (!plays(phrase, Role.verb)) return false;
    return isChinese(reading, phrase) ? isChineseRequest(reading, part, index) : isEnglishRequest(reading, part, index);
  });
}

/** "docs: how to debug" reports a change, however it goes on. */
function isCommitSubject(reading: Reading): boolean {
  const [type] = reading.phrases;
  const isTyped = type?.last === 0 && plays(type, Role.keyword) && !isChinese(reading, type);
  const isTopic = type?.meaning.weight?.kind === 'subject';
  return (
    isTyped && !isTopic && (tokenAt(reading, 1).pause === Kind.colon || tokenAt(reading, 1).pause === Kind.bracket)
  );
}

/** The "what" of "show the total and what it covers" asks nothing. */
function givesForm(reading: Reading, phrase: Phrase): boolean {
  if (!plays(phrase, FORMING)) return false;
  if (phrase.part !== phrase.clause && plays(phrase, Role.question) && !isChinese(reading, phrase)) return false;
  return asks(reading, phrase, ASKING | Role.weakLookup) || isFinalParticle(reading, phrase);
}

function namesHeavyAct(phrase: Phrase): boolean {
  return plays(phrase, Role.keyword) && isHeavyAct(phrase) && phrase.meaning.weight?.tier === 'T3';
}

/** A question mark alone does not excuse a heavy act: "can this go to production today?" */
export function hasReadOnlyForm(reading: Reading): boolean {
  const { phrases, tokens } = reading;
  return (
    ((reading.roles & FORMING) !== 0 && phrases.some((phrase) => givesForm(reading, phrase))) ||
    (tokens.some(({ pause }) => pause === Kind.questionMark) && !phrases.some(namesHeavyAct))
  );
}

/** 要不要回滚，要就马上回, "is the deploy due? Then go": the verb may be left out of what follows a question. */
function drawsConclusion(reading: Reading, { phrases, marked }: Part): boolean {
  const isInert = (phrase: Phrase): boolean =>
    plays(phrase, FORMING | Role.report | Role.negation | Role.negationAfter);
  const [first] = phrases as [Phrase];
  const leadsOn = plays(first, Role.turn) && tokenAt(reading, first.last + 1).pause === 0;
  return first.clause > 0 && leadsOn && !marked && !phrases.some(isInert);
}

export function hasRequestForChange(reading: Reading): boolean {
  if (isCommitSubject(reading)) return true;
  const parts = splitParts(reading, clausesWithQuestionMark(reading));
  if (reading.phrases.some(namesHeavyAct))
    return parts.some((part) => requestsChange(reading, part) || drawsConclusion(reading, part));
  // In "I want a backup. How would you do it?" the wish is what the question is about.
  const lastQuestion = parts.findLastIndex(({ question, marked }) => question && marked);
  const isBackground = ({ phrases }: Part, index: number): boolean =>
    index < lastQuestion && phrases.some((phrase) => plays(phrase, Role.narration) && plays(phrase, REQUESTING));
  return parts.some((part, index) => !isBackground(part, index) && requestsChange(reading, part));
}
