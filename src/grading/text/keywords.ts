import { Role, type Weight } from './lexicon.js';
import { type Phrase, plays } from './phrases.js';
import { isChinese, type Reading, tokenAt } from './reading.js';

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

/** The "dashboard" of `src/dashboard/a.ts` is too weak a sign to count at all. */
function isHintInName(reading: Reading, phrase: Phrase): boolean {
  if (phrase.meaning.weight?.kind !== 'hint' || isChinese(reading, phrase)) return false;
  const before = reading.text[tokenAt(reading, phrase.first).start - 1];
  return before !== undefined && GLUE.includes(before);
}

export function findTerms(reading: Reading): Keyword[] {
  const { phrases } = reading;
  const keywords: Keyword[] = [];
  for (let index = 0; index < phrases.length; index++) {
    const phrase = phrases[index] as Phrase;
    const { first, last, negatedBy, meaning } = phrase;
    if (meaning.weight && plays(phrase, Role.keyword) && !isHintInName(reading, phrase)) {
      keywords.push({ weight: meaning.weight, first, last, head: index, tail: index, negatedBy });
    }
  }
  return keywords;
}
