import { Role } from '../lexicon.js';
import { type Phrase, plays } from '../phrases.js';
import { describes, isChinese, isInflected, kindOf, type Reading, tokenAt } from '../reading.js';
import { search, type TextRule } from './rule.js';

/** A keyword that one of these applies to is no hit, and makes nothing light. */
export interface IgnoringRule extends TextRule {
  applies(reading: Reading, keyword: Phrase): unknown;
}

const NAME_MARKS = '/\\_／＼＿';

export const IGNORING_RULES: readonly IgnoringRule[] = [
  {
    name: 'tier-names-a-product',
    example: 'It is T3 Stack docs',
    counterExample: 'It is T3 work',
    applies: (reading, keyword) =>
      kindOf(keyword) === 'level' &&
      search(
        reading,
        keyword,
        { side: 'after', within: 'part', finds: Role.falseFriend },
        ({ first }) => first === keyword.last,
      ),
  },
  {
    name: 'hint-in-a-name',
    example: 'Open src/dashboard',
    counterExample: 'Open a dashboard',
    applies: (reading, keyword) =>
      kindOf(keyword) === 'hint' && NAME_MARKS.includes(reading.text[tokenAt(reading, keyword.first).start - 1] ?? ' '),
  },
  {
    name: 'hint-in-a-description',
    example: '创建的项目名称显示不全',
    counterExample: '创建项目',
    applies: (reading, keyword) =>
      kindOf(keyword) === 'hint' &&
      plays(keyword, Role.verb) &&
      (isChinese(reading, keyword)
        ? describes(reading, keyword)
        : isInflected(reading, keyword) && keyword.first - keyword.part > 2),
  },
  {
    name: 'light-word-names-a-feature',
    reach: { english: 0, chinese: 1 },
    example: 'Build a comment system',
    counterExample: 'Add a comment on the system',
    applies(reading, keyword) {
      const isFeature = (next: Phrase): boolean =>
        kindOf(next) === 'hint' && next.first > keyword.last && !plays(next, Role.verb | Role.pairVerb);
      return (
        kindOf(keyword) === 'light' &&
        search(reading, keyword, { side: 'after', within: 'part', finds: Role.keyword, reach: this.reach }, isFeature)
      );
    },
  },
  {
    name: 'more-than-light-work',
    reach: 12,
    example: 'Not just a new colour, we need a reporting dashboard',
    counterExample: 'Just a new colour for the reporting dashboard',
    applies(reading, keyword) {
      return (
        keyword.meaning.weight?.tier === 'T1' &&
        search(reading, keyword, { side: 'before', within: 'part', finds: Role.widening, reach: this.reach })
      );
    },
  },
];
