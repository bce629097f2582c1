import { Kind } from '../characters.js';
import { Role } from '../lexicon.js';
import { CONTENT, type Phrase, plays } from '../phrases.js';
import { gap, isChinese, kindOf, LINKING, type Reading, tokenAt } from '../reading.js';
import { search, type TextRule } from './rule.js';

/** A phrase that one of these rules reaches is excluded from the task. `window` is the policy's `negationWindow`. */
export interface NegationRule extends TextRule {
  find(reading: Reading, phrase: Phrase, window: number): Phrase | undefined;
}

const EXCLUDING = Role.negation | Role.negationAfter | Role.exclusionHeading;
const NEW_WORK = Role.turn | Role.request;
const CLAUSE_REACH = 60;
const LONGEST_ITEM = 6;
const LIST_ITEM = /^[*: \t]*(?:\r?\n){1,2}[ \t]*(?:[-*+•] ?(?:\[ ?\] ?)?|\d+[.)] ?)$/;

/** 不要忘了 overlaps a false negation, and "don't deploy until" shares its clause with a hedge. Neither negates. */
function isReal(reading: Reading, negation: Phrase): boolean {
  const overlaps = (other: Phrase): boolean => gap(other, negation) < 0 && gap(negation, other) < 0;
  const cancels = (other: Phrase): boolean => plays(other, Role.hedge) || overlaps(other);
  const finds = Role.hedge | Role.falseNegation;
  return (
    !plays(negation, finds) &&
    !(['before', 'after'] as const).some((side) =>
      search(reading, negation, { side, within: 'clause', reach: CLAUSE_REACH, finds }, cancels),
    )
  );
}

/** Whether a pause or a linking word comes within `slack` tokens after the phrase. */
function endsItem(reading: Reading, phrase: Phrase, slack: number): boolean {
  const link = search(reading, phrase, { side: 'after', within: 'clause', reach: slack, finds: LINKING });
  return (
    link !== undefined || reading.tokens.slice(phrase.last + 1, phrase.last + 2 + slack).some(({ pause }) => pause > 0)
  );
}

function isAfterJoiner(reading: Reading, phrase: Phrase): boolean {
  return search(reading, phrase, { side: 'before', within: 'part', reach: 2, finds: Role.joiner }) !== undefined;
}

function previousContent(reading: Reading, phrase: Phrase, reach: number): Phrase | undefined {
  return search(reading, phrase, { side: 'before', within: 'sentence', reach, finds: CONTENT, stopsAt: NEW_WORK });
}

/** The negation that heads the list of which the phrase's line is a short item. */
function headingAbove(reading: Reading, phrase: Phrase): Phrase | undefined {
  if (tokenAt(reading, phrase.clause).pause < Kind.colon) return undefined;
  const { text, tokens, phrases } = reading;
  const isNumber = (at: number): boolean => /^\d+ $/.test(tokens[at]?.word.key ?? '');
  const isAfterColon = tokenAt(reading, phrase.clause).pause === Kind.colon;
  const lineEnd = phrase.clause - 1 - Number(isNumber(phrase.clause - 1));
  const between = text.slice(tokens[lineEnd]?.end, tokenAt(reading, phrase.clause).start);
  if (lineEnd < 0 || !(isAfterColon || (between.includes('\n') && LIST_ITEM.test(between.normalize('NFKC')))))
    return undefined;
  const isShort = tokens.slice(phrase.last + 1, phrase.part + LONGEST_ITEM + 1).some(({ pause }) => pause > 0);
  if (!isShort) return undefined;
  const earlier = phrases.slice(Math.max(0, phrase.index - CLAUSE_REACH), phrase.index);
  if (earlier.some((each) => each.clause === phrase.clause && plays(each, NEW_WORK | Role.wish))) return undefined;
  const above = earlier.filter(({ last }) => last <= lineEnd && last > lineEnd - LONGEST_ITEM);
  const heads = (each: Phrase): boolean =>
    each.last === lineEnd &&
    each.opens &&
    plays(each, EXCLUDING) &&
    !isNumber(each.clause - 1) &&
    isReal(reading, each);
  const item = isAfterColon ? undefined : above.findLast(({ negation }) => negation?.rule === 'list-under-a-negation');
  return above.find(heads) ?? item?.negation?.phrase;
}

/** The 上线 of 不改样式上线, and all from "deploy" in "don't touch it and deploy to prod", is asked for. */
function startsOtherWork(reading: Reading, phrase: Phrase, negation: Phrase): boolean {
  const runsOn =
    kindOf(phrase) === 'act' && isChinese(reading, phrase) && plays(previousContent(reading, phrase, 0), Role.light);
  const isOrder = (each: Phrase): boolean =>
    each.part !== negation.part && plays(each, Role.openingOrder) && !each.negation;
  return runsOn || reading.phrases.slice(negation.index, phrase.index + 1).some(isOrder);
}

/** In 改数据库前端不用动 neither the order 改 nor its object is excluded. In 部署脚本不用动 the 部署 is no order. */
function isOrderedWork(reading: Reading, phrase: Phrase, negation: Phrase): boolean {
  const isOrder = (each: Phrase | undefined): boolean =>
    plays(each, Role.openingOrder) && !each?.negation && reading.tokens[(each?.first ?? 0) - 1]?.word.key !== 'the ';
  if (isOrder(phrase)) return gap(phrase, negation) > 3;
  const previous = previousContent(reading, phrase, 2);
  return previous?.part === phrase.part && isOrder(previous);
}

/** Phrases are judged from first to last, so a rule may build on what is known of earlier ones. */
export const NEGATION_RULES: readonly NegationRule[] = [
  {
    name: 'negation-before',
    example: '不改数据库，调整样式',
    counterExample: '不要忘了改数据库',
    find(reading, phrase, reach) {
      const negation = search(reading, phrase, {
        side: 'before',
        within: 'clause',
        reach,
        finds: Role.negation,
        stopsAt: NEW_WORK,
      });
      if (!negation || !isReal(reading, negation)) return undefined;
      return startsOtherWork(reading, phrase, negation) ? undefined : negation;
    },
  },
  {
    name: 'next-item-of-a-negated-list',
    reach: 3,
    example: "Don't touch auth, payments or the cluster",
    counterExample: "Don't touch auth, deploy the API",
    find(reading, phrase) {
      const previous = previousContent(reading, phrase, this.reach as number);
      if (!previous?.negation || previous.negation.phrase.first > previous.first) return undefined;
      const isVerb = plays(phrase, Role.verb);
      if (previous.part === phrase.part)
        return !isVerb && gap(previous, phrase) <= 1 ? previous.negation.phrase : undefined;
      // Only English lists its items with commas.
      const isComma = tokenAt(reading, phrase.clause).pause === Kind.comma && !isChinese(reading, phrase);
      if (previous.clause !== phrase.clause && !isComma) return undefined;
      const slack = isVerb ? 0 : previous.clause === phrase.clause ? 2 : 1;
      return isAfterJoiner(reading, phrase) || endsItem(reading, phrase, slack) ? previous.negation.phrase : undefined;
    },
  },
  {
    name: 'list-under-a-negation',
    reach: LONGEST_ITEM,
    example: '不要动：\n- 数据库\n- 部署脚本',
    counterExample: '要改：\n- 数据库\n- 部署脚本',
    find: headingAbove,
  },
  {
    name: 'negation-after',
    example: '数据库不用动，改样式',
    counterExample: '改数据库不用动脑子',
    find(reading, phrase, reach) {
      const after = { side: 'after', within: 'clause', reach, finds: Role.negationAfter, stopsAt: Role.turn } as const;
      const negation = search(reading, phrase, after, (each) => each.first > phrase.last && endsItem(reading, each, 1));
      if (!negation || !isReal(reading, negation)) return undefined;
      return isOrderedWork(reading, phrase, negation) ? undefined : negation;
    },
  },
];

export function markNegated(reading: Reading, window: number): void {
  // Only a list carries a negation past its sentence, and only from one short line to the next.
  let lastExcluding = Number.NEGATIVE_INFINITY;
  for (const phrase of reading.phrases) {
    if (plays(phrase, EXCLUDING)) lastExcluding = phrase.last;
    if (
      !plays(phrase, CONTENT) ||
      !(phrase.sentenceRoles & EXCLUDING || phrase.clause - lastExcluding <= LONGEST_ITEM + 2)
    )
      continue;
    for (const rule of NEGATION_RULES) {
      const found = rule.find(reading, phrase, window);
      if (found) phrase.negation ??= { phrase: found, rule: rule.name };
    }
    if (phrase.negation) lastExcluding = phrase.last;
  }
}
