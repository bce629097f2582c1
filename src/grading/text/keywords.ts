import { Role, type Weight } from './lexicon.js';
import { type Phrase, plays } from './phrases.js';
import type { Reading } from './reading.js';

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

export function findTerms({ phrases }: Reading): Keyword[] {
  const keywords: Keyword[] = [];
  for (let index = 0; index < phrases.length; index++) {
    const phrase = phrases[index] as Phrase;
    const { first, last, negatedBy, meaning } = phrase;
    if (meaning.weight && plays(phrase, Role.keyword)) {
      keywords.push({ weight: meaning.weight, first, last, head: index, tail: index, negatedBy });
    }
  }
  return keywords;
}
