import type { GradingRules } from '../rules.js';
import type { Hit } from '../task.js';
import { hasReadOnlyForm, hasRequestForChange } from './intent.js';
import { findTerms, type Keyword } from './keywords.js';
import { lexiconOf, Role } from './lexicon.js';
import { addMarks, mentionPasted } from './marks.js';
import { dropModifiers, dropOutgrown, findMention, findTones, MARKING } from './mentions.js';
import { EXCLUDING, markNegated } from './negation.js';
import { findPairs } from './pairs.js';
import type { Phrase } from './phrases.js';
import { type Reading, read, spanOf } from './reading.js';

export interface TextFindings {
  /** In the order that they start. */
  hits: Hit[];
  /** It has a read-only form, and no clause requests a change. */
  readOnly: boolean;
}

/** No rule reaches past a full stop, so a long text is read a passage at a time, and holds few tokens in memory. */
const PASSAGE_LENGTH = 4096;
const FULL_STOP = /。|\.\s/g;

function endOfPassage(text: string, start: number): number {
  FULL_STOP.lastIndex = start + PASSAGE_LENGTH;
  return FULL_STOP.lastIndex < text.length && FULL_STOP.test(text) ? FULL_STOP.lastIndex : text.length;
}

function toHit(reading: Reading, keyword: Keyword, mention: Phrase | undefined): Hit {
  const { text, start, end } = spanOf(reading, keyword);
  const { tier, kind, rule, pack } = keyword.weight;
  const hit: Hit = { text, start, end, tier, kind, rule, pack };
  if (keyword.negatedBy) hit.negatedBy = spanOf(reading, keyword.negatedBy);
  if (mention) hit.mentionedIn = spanOf(reading, mention);
  return hit;
}

function addKeywords(rules: GradingRules, reading: Reading, hits: Hit[]): void {
  if (reading.roles & EXCLUDING) markNegated(reading, rules.negationWindow);
  if (reading.roles & Role.widening) dropOutgrown(reading);
  if (reading.roles & MARKING) dropModifiers(reading);
  const terms = findTerms(reading);
  const pairs = reading.roles & Role.pairVerb ? findPairs(reading, rules.pairsOff) : undefined;
  const keywords = pairs?.length ? terms.concat(pairs).sort((a, b) => a.first - b.first) : terms;
  // A phrase that stands alone has nothing to be mentioned in.
  const tones = reading.phrases.length > 1 ? findTones(reading) : undefined;
  for (const keyword of keywords) hits.push(toHit(reading, keyword, tones && findMention(reading, keyword, tones)));
}

export function examineText(rules: GradingRules, text: string): TextFindings {
  const hits: Hit[] = [];
  let asks = false;
  let requests = false;
  for (let start = 0, end = 0; start < text.length; start = end) {
    end = endOfPassage(text, start);
    const reading = read(lexiconOf(rules), text, start, end);
    addKeywords(rules, reading, hits);
    asks ||= !requests && hasReadOnlyForm(reading);
    // Most tasks ask nothing, and then a request changes nothing.
    requests ||= (asks || end < text.length) && hasRequestForChange(reading);
  }
  mentionPasted(text, hits);
  addMarks(text, hits);
  return { hits, readOnly: asks && !requests };
}
