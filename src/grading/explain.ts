import { countedTier, type Grade, type Hit } from './task.js';

const LONGEST_QUOTE = 60;

/** On one line, and with no control character that a terminal would obey. */
export function quote(text: string): string {
  const line = text.slice(0, LONGEST_QUOTE * 2).replace(/[\s\p{Cc}]+/gu, ' ');
  return `"${line.length > LONGEST_QUOTE ? `${[...line].slice(0, LONGEST_QUOTE).join('')}…` : line}"`;
}

function highest(hits: readonly Hit[], isWanted: (hit: Hit) => unknown): Hit | undefined {
  return hits.reduce<Hit | undefined>(
    (best, hit) => (isWanted(hit) && hit.tier > (best?.tier ?? '') ? hit : best),
    undefined,
  );
}

function isWord({ kind }: Hit): boolean {
  return kind === 'act' || kind === 'subject' || kind === 'hint' || kind === 'light';
}

function lowering({ text, tier, negatedBy, mentionedIn }: Hit): string {
  const cause = negatedBy
    ? `negated by ${quote(negatedBy.text)}`
    : `only mentioned beside ${quote(mentionedIn?.text ?? '')}`;
  return `${quote(text)} (${tier}) is ${cause}`;
}

function raising({ kind, text, rule }: Hit): string {
  if (kind === 'level') return `the task asks for it with ${quote(text)}`;
  if (kind === 'breadth') return `it writes ${text}`;
  if (kind === 'command') return `it runs ${quote(text)}, which matches ${quote(rule)}`;
  // Of a long path, the end says most.
  const path = text.length > LONGEST_QUOTE ? `…${text.slice(1 - LONGEST_QUOTE)}` : text;
  return `it writes ${quote(path)}, which matches ${quote(rule)}`;
}

function reason({ tier, basis, hits }: Grade): string {
  const top = highest(hits, isWord);
  if (basis === 'read-only') return 'it only asks, and no clause requests a change';
  if (basis === 'explicit') return raising(highest(hits, ({ kind }) => kind === 'level') as Hit);
  if (basis === 'path' || basis === 'command') return raising(highest(hits, (hit) => !isWord(hit)) as Hit);
  if (!top) return 'no keyword matched, so the default applies';
  if (basis === 'all-negated') return `${lowering(top)}, but every hit is negated, so the highest stands`;
  if (basis === 'cap') return `${lowering(top)}, and the demotion cap stops the fall here`;
  if (basis === 'mention') return lowering(highest(hits, (hit) => hit.mentionedIn) as Hit);
  const winner = highest(hits, (hit) => isWord(hit) && !hit.negatedBy && countedTier(hit) === tier) as Hit;
  const won = `the highest live hit is ${quote(winner.text)}`;
  return top.tier > tier ? `${won}; ${lowering(top)}` : won;
}

/** One line that says why a task has its tier. */
export function explainGrade(grade: Grade): string {
  return `${grade.tier}: ${reason(grade)}`;
}
