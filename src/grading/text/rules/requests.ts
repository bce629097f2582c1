import { Kind } from '../characters.js';
import { Role } from '../lexicon.js';
import { type Phrase, plays } from '../phrases.js';
import { describes, gap, isChinese, isInflected, kindOf, type Reading, tokenAt } from '../reading.js';
import { search, type TextRule } from './rule.js';

/** A text is T0 when it asks something and none of these rules finds a request for change in it. */
export interface RequestRule extends TextRule {
  /** The roles of the phrase that makes the request. */
  on: number;
  applies(reading: Reading, phrase: Phrase): unknown;
}

const ASKING = Role.question | Role.lookup;
/** How far a question word, or the end of a question, is looked for. */
const QUESTION_REACH = 60;

/** English asks at the start of a part. Chinese asks anywhere, unless the word is as often a noun. */
function asks(reading: Reading, phrase: Phrase): boolean {
  if (phrase.negation || (plays(phrase, Role.lookup) && isInflected(reading, phrase))) return false;
  return phrase.opens || (isChinese(reading, phrase) && !plays(phrase, Role.weakLookup));
}

function askingWord(reading: Reading, phrase: Phrase, side: 'before' | 'after', finds = ASKING): Phrase | undefined {
  const accepts = (each: Phrase): boolean => asks(reading, each);
  return search(reading, phrase, { side, within: 'part', reach: QUESTION_REACH, finds }, accepts);
}

function endsClause(reading: Reading, { last }: Phrase): boolean {
  return tokenAt(reading, last + 1).pause > 0;
}

/** Its clause ends in a question mark, or in a particle such as 吗. */
function isInQuestion(reading: Reading, phrase: Phrase): boolean {
  const end = reading.tokens
    .slice(phrase.last + 1, phrase.last + QUESTION_REACH)
    .find(({ pause }) => pause >= Kind.comma);
  const particle = { side: 'after', within: 'clause', reach: QUESTION_REACH, finds: Role.particle } as const;
  return end?.pause === Kind.questionMark || !!search(reading, phrase, particle, (each) => endsClause(reading, each));
}

/** 部署 and 迁移 are as often nouns as verbs. */
function isHeavyAct({ meaning: { weight } }: Phrase): boolean {
  return weight?.kind === 'act' && weight.tier > 'T1';
}

/** In "how do I build and deploy?" and 迁移和回滚有什么区别 the question covers a list of verbs. */
function isListedInQuestion(reading: Reading, verb: Phrase, side: 'before' | 'after'): boolean {
  const isAsked = (each: Phrase): boolean => asks(reading, each) && (each.part === each.clause || side === 'after');
  const question = {
    side,
    within: 'clause',
    reach: 8,
    finds: Role.question,
    stopsAt: Role.turn | Role.request,
  } as const;
  return (side === 'after' || isInQuestion(reading, verb)) && search(reading, verb, question, isAsked) !== undefined;
}

/** In "I want a backup. How would you do it?" the writer's own wish is what the question is about. */
function isBackground(reading: Reading, wish: Phrase): boolean {
  const isQuestion = (each: Phrase): boolean =>
    plays(each, Role.question) && each.clause > wish.clause && asks(reading, each) && isInQuestion(reading, each);
  return (
    !reading.namesHeavyAct &&
    /^(i |id |我)(?!.*you)/.test(wish.meaning.key) &&
    reading.phrases.slice(wish.index, wish.index + QUESTION_REACH).some(isQuestion)
  );
}

export const REQUEST_RULES: readonly RequestRule[] = [
  {
    name: 'commit-subject',
    example: 'docs: how to run it',
    counterExample: 'Database: how to run it',
    on: Role.keyword,
    applies: (reading, phrase) =>
      phrase.last === 0 &&
      kindOf(phrase) !== 'subject' &&
      !isChinese(reading, phrase) &&
      (tokenAt(reading, 1).pause === Kind.colon || tokenAt(reading, 1).pause === Kind.bracket),
  },
  {
    name: 'polite-request',
    example: 'Could you deploy?',
    counterExample: 'Could you explain the deploy, please?',
    on: Role.request,
    applies: (reading, phrase) =>
      !isBackground(reading, phrase) &&
      !askingWord(reading, phrase, 'after', ASKING | Role.weakLookup) &&
      !(phrase.first === phrase.clause && endsClause(reading, phrase)) &&
      // 把 orders something done even after a look-up, as in 看下日志把服务回滚.
      !askingWord(reading, phrase, 'before', plays(phrase, Role.preposition) ? Role.question : ASKING),
  },
  {
    name: 'wish',
    example: 'The cache must go. Any idea?',
    counterExample: 'Must the cache go?',
    on: Role.wish,
    applies: (reading, phrase) =>
      !isInQuestion(reading, phrase) &&
      !askingWord(reading, phrase, 'before') &&
      !askingWord(reading, phrase, 'after') &&
      !isBackground(reading, phrase),
  },
  {
    name: 'english-order',
    example: 'Why is it slow? Restart the cluster',
    counterExample: 'How do I build and deploy this?',
    on: Role.openingOrder,
    applies: (reading, verb) =>
      !isChinese(reading, verb) &&
      !isInflected(reading, verb) &&
      !askingWord(reading, verb, 'before') &&
      !isListedInQuestion(reading, verb, 'before') &&
      !search(reading, verb, { side: 'after', within: 'part', finds: Role.report }),
  },
  {
    name: 'chinese-order',
    example: '为什么登录态会丢？修一下',
    counterExample: '部署失败了，是什么原因',
    on: Role.verb,
    applies(reading, verb) {
      if (!isChinese(reading, verb) || describes(reading, verb) || isInQuestion(reading, verb)) return false;
      if (askingWord(reading, verb, 'before', ASKING | (isHeavyAct(verb) ? Role.weakLookup : 0))) return false;
      // After a light verb, a question or a report is only its object, as in 修复无法登录.
      const telling = { side: 'after', within: 'part', reach: 8, finds: Role.report | Role.question } as const;
      const told = search(reading, verb, telling);
      if (told)
        return (
          !isHeavyAct(verb) &&
          (plays(told, Role.question) ? gap(verb, told) <= 2 : verb.opens) &&
          tokenAt(reading, told.last + 2).pause === 0 &&
          !endsClause(reading, told)
        );
      return !isListedInQuestion(reading, verb, 'after');
    },
  },
  {
    name: 'chinese-proposal',
    reach: 6,
    example: '今晚上线可以吗',
    counterExample: '上线了吗',
    on: Role.modal,
    applies(reading, modal) {
      const verb = { within: 'part', finds: Role.verb } as const;
      const isLast = tokenAt(reading, modal.last + 2).pause > 0;
      return (
        !askingWord(reading, modal, 'before') &&
        !askingWord(reading, modal, 'after') &&
        (search(reading, modal, { ...verb, side: 'after' }) ??
          (isLast && search(reading, modal, { ...verb, side: 'before', reach: this.reach })))
      );
    },
  },
  {
    name: 'conclusion',
    example: '要不要回滚，要就马上回',
    counterExample: '要不要回滚，但是为什么',
    on: Role.turn,
    // The verb may be left out of what follows a question about a heavy act.
    applies: (reading, turn) =>
      turn.clause > 0 &&
      !endsClause(reading, turn) &&
      !isInQuestion(reading, turn) &&
      !search(reading, turn, {
        side: 'after',
        within: 'part',
        reach: QUESTION_REACH,
        finds: ASKING | Role.report | Role.negation,
      }) &&
      reading.namesHeavyAct,
  },
];

/** A question mark alone does not excuse a heavy act, as in "this goes to production today?" */
export function asksSomething(reading: Reading): boolean {
  const isQuestion = (phrase: Phrase): boolean =>
    (plays(phrase, Role.particle) && endsClause(reading, phrase)) ||
    (plays(phrase, ASKING | Role.weakLookup) && asks(reading, phrase));
  return (
    reading.phrases.some(isQuestion) ||
    (!reading.namesHeavyAct && reading.tokens.some(({ pause }) => pause === Kind.questionMark))
  );
}

/** The name of the first rule that finds a request for change. */
export function findRequest(reading: Reading): string | undefined {
  const applies = (rule: RequestRule): boolean =>
    reading.phrases.some((phrase) => plays(phrase, rule.on) && !phrase.negation && rule.applies(reading, phrase));
  return REQUEST_RULES.find(applies)?.name;
}
