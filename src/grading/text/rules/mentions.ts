import { Kind } from '../characters.js';
import { Role, type Weight } from '../lexicon.js';
import { type Phrase, plays } from '../phrases.js';
import { gap, isChinese, kindOf, type Reading, tokenAt } from '../reading.js';
import { type Search, search, type TextRule } from './rule.js';

/** A term, or a pair of a verb and its object. For a term, `head` and `tail` are the same phrase. */
export interface Keyword {
  weight: Weight;
  head: Phrase;
  tail: Phrase;
}

/** A keyword is only mentioned, and counts one tier less, when one of these finds a light word near it. */
export interface MentionRule extends TextRule, Search {
  on: readonly Weight['kind'][];
  /** A further condition on the keyword and the light word. */
  when?(reading: Reading, keyword: Keyword, marker: Phrase): boolean;
}

const LONGEST_HEADING = 7;
const SMALL = Role.light | Role.minor;

/** `fix(ui):` and "Small things:" are headings. */
function isInHeading(reading: Reading, { sentence, last }: Phrase): boolean {
  const ends = reading.tokens.slice(sentence + 1, sentence + 1 + LONGEST_HEADING);
  const end = ends.findIndex(({ pause }) => pause >= Kind.colon || pause === Kind.comma);
  return ends[end]?.pause === Kind.colon && last <= sentence + end;
}

/** A hint that orders nothing, and is not the subject of a `feat:` commit, gives way to any small work near it. */
function isWeakHint(reading: Reading, { head }: Keyword, marker: Phrase): boolean {
  const isFeature = tokenAt(reading, head.sentence).word.key === 'feat ' && !isInHeading(reading, head);
  const isSmallWork =
    marker.meaning.weight?.tier === 'T1' && kindOf(marker) !== 'subject' && plays(marker, Role.light | Role.verb);
  const isNearSign = plays(marker, Role.report) || (plays(marker, Role.minor) && marker.part === head.part);
  return !plays(head, Role.order) && !isFeature && (isSmallWork || (isNearSign && !plays(head, Role.pairVerb)));
}

const inSmallWork = {
  on: ['hint'],
  within: 'sentence',
  reach: 24,
  finds: Role.keyword | Role.report,
  when: isWeakHint,
} as const;

/** The first rule that applies is the one that a hit names. */
export const MENTION_RULES: readonly MentionRule[] = [
  {
    name: 'light-work-after',
    example: 'Update the database docs',
    counterExample: 'Update the database and the docs',
    on: ['subject', 'hint'],
    side: 'after',
    within: 'part',
    reach: 12,
    finds: Role.light,
    stopsAt: Role.preposition | Role.hedge,
    when: (_, { head, tail }, marker) => head === tail || gap(tail, marker) <= 4,
  },
  {
    name: 'light-work-before',
    example: 'Fix a typo in the protocol',
    counterExample: 'Reset the test database',
    on: ['act', 'subject', 'hint'],
    side: 'before',
    within: 'part',
    reach: 12,
    finds: Role.light,
    stopsAt: Role.order | Role.request | Role.wish,
    when(reading, { weight, head, tail }, marker) {
      // An act that is ordered, or that says where ("in production"), is work whatever stands before it.
      if (weight.kind === 'act' && (plays(head, Role.order | Role.preposition) || isChinese(reading, head)))
        return false;
      if (weight.tier === 'T3') return gap(marker, head) !== 0 || plays(marker, Role.verb);
      return head === tail || !isChinese(reading, head);
    },
  },
  {
    name: 'names-a-screen',
    example: 'Move the payment button',
    counterExample: 'Change the payment when the button is pressed',
    on: ['subject', 'hint'],
    side: 'after',
    within: 'part',
    reach: 12,
    finds: Role.surface,
    stopsAt: Role.preposition | Role.hedge,
    when: (_, { weight, head, tail }, marker) => head === tail && (weight.tier === 'T3' || gap(tail, marker) <= 2),
  },
  {
    name: 'act-as-a-noun',
    example: 'Update the deploy guide',
    counterExample: 'Deploy the guide',
    on: ['act'],
    side: 'after',
    within: 'part',
    reach: 2,
    finds: Role.light | Role.surface,
    stopsAt: Role.preposition | Role.hedge,
    // To refactor some tests is light work, but to deploy some docs may not be.
    when: (reading, { weight, head, tail }, marker) =>
      gap(tail, marker) <= 0
        ? weight.tier === 'T3' || plays(marker, Role.light)
        : plays(marker, Role.light) &&
          (weight.tier < 'T3' ||
            head !== tail ||
            !plays(head, Role.order) ||
            (isChinese(reading, head) && gap(tail, marker) === 1)),
  },
  {
    name: 'small-addition',
    example: 'Add a flag',
    counterExample: 'Add a way to share a saved search by link',
    on: ['hint'],
    side: 'after',
    within: 'part',
    reach: { english: 2, chinese: 12 },
    finds: Role.minor,
    when: (reading, { head, tail }) => plays(head, Role.order) && (head === tail || isChinese(reading, head)),
  },
  {
    name: 'light-heading',
    example: 'docs: the token flow',
    counterExample: 'docs: the guide, then the token flow',
    on: ['act', 'subject', 'hint'],
    side: 'before',
    within: 'sentence',
    reach: 24,
    finds: SMALL | Role.surface,
    stopsAt: Role.turn,
    when: (reading, { weight, head }, marker) =>
      (weight.kind === 'hint'
        ? plays(marker, Role.light) || marker.first === marker.sentence
        : plays(marker, Role.light | Role.surface)) &&
      !(weight.kind === 'act' && head.opens && !isInHeading(reading, head)) &&
      tokenAt(reading, head.clause).pause >= Kind.bracket &&
      tokenAt(reading, marker.part).pause > 0 &&
      isInHeading(reading, marker),
  },
  {
    name: 'commit-type',
    example: 'feat: fix the footer text',
    counterExample: 'feat: export orders',
    on: ['act', 'hint'],
    side: 'after',
    within: 'sentence',
    reach: 24,
    finds: SMALL,
    when: (reading, { weight, head }, marker) =>
      weight.tier === 'T2' &&
      head.first === head.sentence &&
      !isChinese(reading, head) &&
      isInHeading(reading, head) &&
      (plays(marker, Role.light) || !isInHeading(reading, marker)),
  },
  {
    name: 'hint-after-small-work',
    example: 'Fix the total of the dashboard',
    counterExample: 'Fix the total. A dashboard for Mondays',
    side: 'before',
    stopsAt: Role.request,
    ...inSmallWork,
  },
  {
    name: 'hint-before-small-work',
    example: 'The dashboard is empty on Mondays',
    counterExample: 'A dashboard for Mondays',
    side: 'after',
    ...inSmallWork,
  },
];

/** The light word beside which the keyword is only mentioned, and the rule that says so. */
export function findMention(reading: Reading, keyword: Keyword): { rule: string; marker: Phrase } | undefined {
  for (const rule of MENTION_RULES) {
    if (!(keyword.head.sentenceRoles & rule.finds) || !rule.on.includes(keyword.weight.kind)) continue;
    const accepts = (marker: Phrase): boolean => !marker.negation && (rule.when?.(reading, keyword, marker) ?? true);
    const marker = search(reading, rule.side === 'before' ? keyword.head : keyword.tail, rule, accepts);
    if (marker) return { rule: rule.name, marker };
  }
  return undefined;
}
