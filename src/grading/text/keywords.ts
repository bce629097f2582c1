import { Role, type Weight } from './lexicon.js';
import { type Phrase, plays } from './phrases.js';
import { describes, isChinese, type Reading, tokenAt } from './reading.js';

/** A term or a pair found in the text. */
export interface Keyword {
  weight: Weight;
  first: number;
  last: number;
  /** The indexes of its first and last phrase, which are the same unless it is a pair. */
  head: number;
  tail: number;
  negatedBy: Phrase | undefined;
}

const GLUE = '/\\_／＼＿';
/** The most tokens before the verb of "PP-123 added a flag". */
const LONGEST_LEAD = 2;

/** A hint is too weak to count in a name (`src/dashboard/a.ts`) or a description (创建的项目, "when adding"). */
function isIdleHint(reading: Reading, phrase: Phrase): boolean {
  if (phrase.meaning.weight?.kind !== 'hint') return false;
  const isVerb = plays(phrase, Role.verb);
  if (isChinese(reading, phrase)) return isVerb && describes(reading, phrase);
  const { start, word } = tokenAt(reading, phrase.first);
  if (isVerb && word.inflected && phrase.first - phrase.part > LONGEST_LEAD) return true;
  const isGlued = (index: number): boolean => GLUE.includes(reading.text[index] ?? ' ');
  return isGlued(start - 1) || (!isVerb && isGlued(tokenAt(reading, phrase.last).end));
}

export function findTerms(reading: Reading): Keyword[] {
  const { phrases } = reading;
  const keywords: Keyword[] = [];
  for (let index = 0; index < phrases.length; index++) {
    const phrase = phrases[index] as Phrase;
    const { first, last, negatedBy, meaning } = phrase;
    if (meaning.weight && plays(phrase, Role.keyword) && !isIdleHint(reading, phrase)) {
      keywords.push({ weight: meaning.weight, first, last, head: index, tail: index, negatedBy });
    }
  }
  return keywords;
}
