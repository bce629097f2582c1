import type { Tier } from '../../tiers.js';
import type { Hit, Span } from '../task.js';

// What is told by punctuation, which the tokens leave out.

/** A tag such as `[T3]` or a leading `T3:`, or the `!:` that marks a breaking change in a conventional commit. */
const MARK = /[[【［(（]\s?[tｔ]([1-3１-３])\s?[\]】］)）]|^\s*[tｔ]([1-3１-３])\s?[:：]|[!！][:：]/gi;
const TO_END_OF_CLAUSE = '(?:(?![.,;!?] )[ -~])*';
const PASTED = new RegExp(
  [
    // A stack frame
    String.raw`^[ \t]*(?:at (?:async |new )?[!-~]+(?: \([!-~]+)?:\d+|File "[^"\n]+", line)`,
    // A routine log line
    String.raw`^[ \t]*[-\d/T[ ]{0,12}\d\d:\d\d[-\d:.,+Z[\] ]{1,24}(?:INFO|DEBUG)\b(?:(?![.;!?] )[ -~])*`,
    String.raw`\b[a-z]+(?:error|exception): ${TO_END_OF_CLAUSE}`,
    String.raw`\bhttps?://[!-~]+`,
    // The name of a document
    String.raw`(?<![-\w./])[-\w./]+\.(?:mdx?|rst)\b`,
  ].join('|'),
  'gim',
);

export function addMarks(text: string, hits: Hit[]): void {
  const count = hits.length;
  for (let mark = MARK.exec(text); mark; mark = MARK.exec(text)) {
    const digit = mark[1] ?? mark[2];
    const tier = `T${digit?.normalize('NFKC') ?? 3}` as Tier;
    const span = { text: mark[0], start: mark.index, end: MARK.lastIndex };
    hits.push({ ...span, tier, kind: 'level', rule: digit ? `[${tier}]` : '!:', pack: 'grammar' });
  }
  if (hits.length > count) hits.sort((a, b) => a.start - b.start);
}

/** What was pasted in, not written, only mentions its keywords. */
export function mentionPasted(text: string, hits: readonly Hit[]): void {
  if (!hits.some(({ tier }) => tier > 'T1')) return;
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
