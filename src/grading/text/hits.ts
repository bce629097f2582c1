import type { Tier } from '../../tiers.js';
import type { GradingRules } from '../rules.js';
import type { Hit } from '../task.js';
import { findTerms, type Keyword } from './keywords.js';
import { lexiconOf } from './lexicon.js';
import { findHeadings, findMention } from './mentions.js';
import { markNegated } from './negation.js';
import { findPairs } from './pairs.js';
import type { Phrase } from './phrases.js';
import { type Reading, read, spanOf } from './reading.js';

const LEVEL_TAG = /[[【［(（#＃]\s?[tｔ]([1-3１-３])(?:\s?[\]】］)）]|(?<=[#＃]..)(?![\w.]))/gi;

export function readText(rules: GradingRules, text: string): Reading {
  const reading = read(lexiconOf(rules), text);
  markNegated(reading, rules.negationWindow);
  return reading;
}

function toHit(reading: Reading, keyword: Keyword, mention: Phrase | undefined): Hit {
  const { text, start, end } = spanOf(reading, keyword);
  const { tier, kind, rule, pack } = keyword.weight;
  const hit: Hit = { text, start, end, tier, kind, rule, pack };
  if (keyword.negatedBy) hit.negatedBy = spanOf(reading, keyword.negatedBy);
  if (mention) hit.mentionedIn = spanOf(reading, mention);
  return hit;
}

function addLevelTags(text: string, hits: Hit[]): void {
  for (let tag = LEVEL_TAG.exec(text); tag; tag = LEVEL_TAG.exec(text)) {
    const tier = `T${tag[1]?.normalize('NFKC')}` as Tier;
    const span = { text: tag[0], start: tag.index, end: LEVEL_TAG.lastIndex };
    hits.push({ ...span, tier, kind: 'level', rule: `[${tier}]`, pack: 'grammar' });
  }
}

/** The hits of a text, in the order that they start. */
export function findTextHits(rules: GradingRules, reading: Reading): Hit[] {
  const terms = findTerms(reading);
  const headings = findHeadings(reading);
  const hits = terms
    .concat(findPairs(reading, rules.pairsOff))
    .map((keyword) => toHit(reading, keyword, findMention(reading, keyword, headings)));
  addLevelTags(reading.text, hits);
  return hits.length > terms.length ? hits.sort((a, b) => a.start - b.start) : hits;
}
