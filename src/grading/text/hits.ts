import type { Tier } from '../../tiers.js';
import type { GradingRules } from '../rules.js';
import type { Hit, Span } from '../task.js';
import { findTerms, type Keyword } from './keywords.js';
import { lexiconOf } from './lexicon.js';
import { dropModifiers, findMention, findTones } from './mentions.js';
import { markNegated } from './negation.js';
import { findPairs } from './pairs.js';
import type { Phrase } from './phrases.js';
import { type Reading, read, spanOf } from './reading.js';

/** A tag such as `[T3]`, or the `!:` that marks a breaking change in a conventional commit. */
const MARK = /[[【［(（]\s?[tｔ]([1-3１-３])\s?[\]】］)）]|[!！][:：]/gi;
/** The start of a stack frame or of a routine log line, and a web address. */
const PASTED =
  /^[ \t]*(?:at (?:async |new )?[!-~]+(?: \([!-~]+)?:\d+|File "[^"\n]+", line|[-\d/T[ ]{0,12}\d\d:\d\d[-\d:.,+Z[\] ]{1,24}(?:INFO|DEBUG)\b(?:(?![.;!?] )[ -~])*)|\bhttps?:\/\/[!-~]+/gim;
const MAY_HOLD_PASTE = /[:：][\d０-９/／]|["＂][,，]/;

export function readText(rules: GradingRules, text: string): Reading {
  const reading = read(lexiconOf(rules), text);
  markNegated(reading, rules.negationWindow);
  dropModifiers(reading);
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

function addMarks(text: string, hits: Hit[]): void {
  for (let mark = MARK.exec(text); mark; mark = MARK.exec(text)) {
    const tier = `T${mark[1]?.normalize('NFKC') ?? 3}` as Tier;
    const span = { text: mark[0], start: mark.index, end: MARK.lastIndex };
    hits.push({ ...span, tier, kind: 'level', rule: mark[1] ? `[${tier}]` : '!:', pack: 'grammar' });
  }
}

/** What was pasted in, not written, only mentions its keywords. */
function mentionPasted(text: string, hits: readonly Hit[]): void {
  const narrow = text.replace(/[！-～\u3000]/g, (character) => character.normalize('NFKC'));
  let next = 0;
  for (const { 0: pasted, index: start } of narrow.matchAll(PASTED)) {
    const end = start + Math.min(pasted.length, 40);
    const opening: Span = { text: text.slice(start, end), start, end };
    for (let hit = hits[next]; hit && hit.start < start + pasted.length; hit = hits[++next]) {
      if (hit.start >= start && hit.tier > 'T1' && hit.kind !== 'level') hit.mentionedIn ??= opening;
    }
  }
}

/** The hits of a text, in the order that they start. */
export function findTextHits(rules: GradingRules, reading: Reading): Hit[] {
  const { text } = reading;
  const terms = findTerms(reading);
  const tones = findTones(reading);
  const hits = terms
    .concat(findPairs(reading, rules.pairsOff))
    .map((keyword) => toHit(reading, keyword, findMention(reading, keyword, tones)));
  addMarks(text, hits);
  if (hits.length > terms.length) hits.sort((a, b) => a.start - b.start);
  if (hits.some(({ tier }) => tier > 'T1') && MAY_HOLD_PASTE.test(text)) mentionPasted(text, hits);
  return hits;
}
