import { type Phrase, plays } from '../phrases.js';
import { gap, isChinese, type Reading } from '../reading.js';

/** Every rule of the text grader is one of these. docs/grading.md lists them, and the tests run their examples. */
export interface TextRule {
  name: string;
  /** The most words, or Chinese characters, that may lie between the two phrases that the rule joins. */
  reach?: number | { english: number; chinese: number };
  /** A text that the rule applies to. */
  example: string;
  /** A similar text that it does not apply to. */
  counterExample: string;
}

/** Where a rule looks, from the phrase that it judges. */
export interface Search extends Pick<TextRule, 'reach'> {
  side: 'before' | 'after';
  /** A clause has one part for each item or request in it. */
  within: 'part' | 'clause' | 'sentence';
  /** The roles of the phrase that it looks for. */
  finds: number;
  /** The roles that end the search. */
  stopsAt?: number;
}

/** The nearest phrase that the search finds and `accepts` takes. */
export function search(
  reading: Reading,
  from: Phrase,
  { side, within, finds, stopsAt = 0, reach = 0 }: Search,
  accepts: (found: Phrase) => unknown = () => true,
): Phrase | undefined {
  if (!(from.sentenceRoles & finds)) return undefined;
  const step = side === 'before' ? -1 : 1;
  const { english, chinese } = typeof reach === 'number' ? { english: reach, chinese: reach } : reach;
  for (let at = from.index + step; at >= 0 && reading.phrases[at]?.[within] === from[within]; at += step) {
    const phrase = reading.phrases[at] as Phrase;
    const distance = step < 0 ? gap(phrase, from) : gap(from, phrase);
    // A longer phrase that starts at the same place may still be in reach.
    if (distance > chinese && reading.phrases[at - 1]?.first !== phrase.first) break;
    const isNear = distance <= (isChinese(reading, from) || isChinese(reading, phrase) ? chinese : english);
    if (isNear && plays(phrase, finds) && accepts(phrase)) return phrase;
    if (distance >= 0 && plays(phrase, stopsAt)) break;
  }
  return undefined;
}
