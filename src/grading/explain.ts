import { tierRank } from '../tiers.js';
import { decidingHit } from './deciding-hit.js';
import { type Grade, type Hit, heaviest, isKeyword, type SettlingBasis, sourceOf } from './task.js';

const LONGEST_QUOTE = 60;

/** On one line, and with no control character that a terminal would obey. */
export function quote(text: string): string {
  const line = text.slice(0, LONGEST_QUOTE * 2).replace(/[\s\p{Cc}]+/gu, ' ');
  return `"${line.length > LONGEST_QUOTE ? `${[...line].slice(0, LONGEST_QUOTE).join('')}…` : line}"`;
}

function highest(hits: readonly Hit[], isWanted: (hit: Hit) => unknown): Hit | undefined {
  return heaviest(hits.filter(isWanted));
}

function lowering({ text, tier, negatedBy, mentionedIn }: Hit): string {
  const cause = negatedBy
    ? `negated by ${quote(negatedBy.text)}`
    : `only mentioned beside ${quote(mentionedIn?.text ?? '')}`;
  return `${quote(text)} (${tier}) is ${cause}`;
}

function raising({ kind, text, rule }: Hit): string {
  if (kind === 'level') return `the task asks for it with ${quote(text)}`;
  if (kind === 'breadth' || kind === 'size') return `it writes ${text}`;
  if (kind === 'command') return `it runs ${quote(text)}, which matches ${quote(rule)}`;
  // Of a long path, the end says most.
  const path = text.length > LONGEST_QUOTE ? `…${text.slice(1 - LONGEST_QUOTE)}` : text;
  if (kind === 'content') return `${quote(path)} holds ${rule}`;
  return `it writes ${quote(path)}, which matches ${quote(rule)}`;
}

/** The heaviest sign from each source, in words, and the heaviest of all first. */
function signsOf(hits: readonly Hit[]): string[] {
  const live = hits.filter(({ kind, negatedBy }) => kind !== 'size' && kind !== 'breadth' && !negatedBy);
  return (['words', 'path', 'diff'] as const)
    .flatMap((source) => highest(live, (hit) => sourceOf(hit) === source) ?? [])
    .sort((a, b) => tierRank(b.tier) - tierRank(a.tier))
    .map((hit) => (sourceOf(hit) === 'words' ? `the request says ${quote(hit.text)}` : raising(hit)));
}

const SETTLING: Record<SettlingBasis, (hits: readonly Hit[]) => string> = {
  unchanged: () => 'nothing changed',
  inert: () => 'it changes only docs, comments, tests, styles, images or translations',
  raised: () => 'the agent or a reviewer raised it',
  confirmed: () => 'a person confirmed it at this tier',
  small: () => 'the change is small, so it settles one tier lower',
  'one-sign': (hits) => `${signsOf(hits)[0] ?? 'the request is T3'}, but the work shows too little for T3`,
  'two-signs': (hits) => signsOf(hits).slice(0, 2).join(', and '),
};

function reason(grade: Grade): string {
  const { tier, basis, hits } = grade;
  if (basis in SETTLING) return SETTLING[basis as SettlingBasis](hits);
  if (basis === 'read-only') return 'it only asks, and no clause requests a change';
  const decider = decidingHit(grade);
  if (decider && !isKeyword(decider)) return raising(decider);
  const top = highest(hits, isKeyword);
  if (basis === 'keyword' && tier > (top?.tier ?? 'T0')) return 'the request was graded so';
  if (!top || !decider) return 'no keyword matched, so the default applies';
  if (basis === 'all-negated') return `${lowering(decider)}, but the request names no other work, so it counts`;
  if (basis === 'cap') return `${lowering(decider)}, and an excluded keyword lowers a task by one tier at most`;
  if (basis === 'mention') return lowering(decider);
  const won = `the request says ${quote(decider.text)}`;
  return top.tier > tier ? `${won}; ${lowering(top)}` : won;
}

/** One line that says why a task has its tier. */
export function explainGrade(grade: Grade): string {
  return `${grade.tier}: ${reason(grade)}`;
}
