import { printable } from '../../catches/describe.js';
import { plural } from '../../format.js';
import type { Cause } from '../../replay/cause.js';
import type { ReplayedTurn, Stop, TurnOf } from '../../replay/outcome.js';
import { colour } from '../colour.js';
import { renderTable } from '../table.js';

const ANSWERS = { ask: 'asks', deny: 'denies', save: 'keeps a copy', gates: 'holds the finish' };
const UUID_TAIL = /(?<=^[0-9a-f]{8}-[0-9a-f]{4})-[0-9a-f-]{22}$/;

/** A titled table of at most `most` rows, or nothing if it has none. */
export function listing(title: string, rows: readonly (readonly string[])[], most = rows.length): string[] {
  const more = rows.length > most ? colour.dim(` (${most} of ${rows.length}; --json has all)`) : '';
  return rows.length > 0 ? [`${colour.bold(title)}${more}\n${renderTable(rows.slice(0, most), '  ')}`] : [];
}

/** `--explain` takes the start of an id. */
function shortId(session: string): string {
  return printable(session.replace(UUID_TAIL, ''));
}

export function placeOf({ session, number }: TurnOf<unknown>): string {
  return `${shortId(session)} turn ${number}`;
}

export function describeAnswer({ answer, rule }: Stop): string {
  return answer === 'deny' && rule === 'gate-owed' ? 'waits for gates' : ANSWERS[answer];
}

export function describeCause(cause: Cause | undefined): string {
  if (!cause) return '';
  const { rule, kind, matched } = cause;
  if (matched && (kind === 'breadth' || kind === 'size')) return printable(matched);
  const isSame = matched === undefined || matched.toLowerCase() === rule;
  return isSame ? `"${printable(rule)}"` : `"${printable(rule)}" in "${printable(matched)}"`;
}

export function describeFiles({ files, lines }: Pick<ReplayedTurn, 'files' | 'lines'>): string {
  const [first] = files;
  if (first === undefined) return '';
  const more = files.length > 1 ? ` and ${files.length - 1} more` : '';
  return `${lines > 0 ? `${plural(lines, 'line')} of code in ` : ''}${printable(first)}${more}`;
}

export function describeOutcome({ tier, questions, denials, gates }: NonNullable<ReplayedTurn['base']>): string {
  const counts = [questions > 0 && plural(questions, 'question'), denials > 0 && plural(denials, 'denial')];
  return [tier, ...counts.filter(Boolean), ...gates].join(', ');
}
