import type { Tier } from '../../../tiers.js';
import type { Hit, Span } from '../../task.js';
import type { TextRule } from './rule.js';

/** These rules read punctuation, which the tokens leave out. */
export interface PatternRule extends TextRule {
  pattern: RegExp;
}

export const LEVEL_TAG: PatternRule = {
  name: 'level-tag',
  example: '[T3] fix the typo',
  counterExample: 'Change the label to t3.micro',
  // The `!:` marks a breaking change in a conventional commit.
  pattern: /[[【［(（]\s?[tｔ]([1-3１-３])\s?[\]】］)）]|^\s*[tｔ]([1-3１-３])\s?[:：]|[!！][:：]/gi,
};

const STACK_FRAME = String.raw`^[ \t]*(?:at (?:async |new )?[!-~]+(?: \([!-~]+)?:\d+|File "[^"\n]+", line)`;
const ROUTINE_LOG_LINE = String.raw`^[ \t]*[-\d/T[ ]{0,12}\d\d:\d\d[-\d:.,+Z[\] ]{1,24}(?:INFO|DEBUG)\b(?:(?![.;!?] )[ -~])*`;
const ERROR_MESSAGE = String.raw`\b[a-z]+(?:error|exception): (?:(?![.,;!?] )[ -~])*`;
const WEB_ADDRESS = String.raw`\bhttps?://[!-~]+`;
const DOCUMENT_NAME = String.raw`(?<![-\w./])[-\w./]+\.(?:mdx?|rst)\b`;
const LONGEST_QUOTE = 40;

export const PASTED_TEXT: PatternRule = {
  name: 'pasted-text',
  example: "Look at SyntaxError: no export named 'db'",
  counterExample: 'TypeError: x is undefined, so roll back the release',
  pattern: new RegExp([STACK_FRAME, ROUTINE_LOG_LINE, ERROR_MESSAGE, WEB_ADDRESS, DOCUMENT_NAME].join('|'), 'gim'),
};

export function findLevelTags(text: string): Hit[] {
  const hits: Hit[] = [];
  const { pattern, name: readBy } = LEVEL_TAG;
  for (let tag = pattern.exec(text); tag; tag = pattern.exec(text)) {
    const digit = tag[1] ?? tag[2];
    const tier = `T${digit?.normalize('NFKC') ?? 3}` as Tier;
    const span = { text: tag[0], start: tag.index, end: pattern.lastIndex };
    hits.push({ ...span, tier, kind: 'level', rule: digit ? `[${tier}]` : '!:', pack: 'grammar', readBy });
  }
  return hits;
}

/** Text that was pasted in, not written, only mentions its keywords. `hits` are in the order in which they start. */
export function mentionPasted(text: string, hits: readonly Hit[]): void {
  const heavy = hits.filter(({ tier, kind }) => tier > 'T1' && kind !== 'level');
  if (heavy.length === 0) return;
  const narrow = text.replace(/[！-～\u3000]/g, (character) => character.normalize('NFKC'));
  let next = 0;
  for (const { 0: pasted, index: start } of narrow.matchAll(PASTED_TEXT.pattern)) {
    const end = start + Math.min(pasted.length, LONGEST_QUOTE);
    const mentionedIn: Span = { text: text.slice(start, end), start, end };
    for (let hit = heavy[next]; hit && hit.start < start + pasted.length; hit = heavy[++next]) {
      if (hit.start >= start && !hit.mentionedIn && !hit.negatedBy)
        Object.assign(hit, { mentionedIn, readBy: PASTED_TEXT.name });
    }
  }
}
