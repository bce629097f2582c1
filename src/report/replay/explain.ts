import { printable } from '../../catches/describe.js';
import type { ReplayedSession, ReplayedTurn, Stop } from '../../replay/outcome.js';
import { colour } from '../colour.js';
import { describeAnswer, describeCause, describeFiles, describeOutcome } from './parts.js';

const LONGEST_TEXT = 600;

function textLine(text: string | undefined): string[] {
  return text ? [colour.dim(`  > ${text.slice(0, LONGEST_TEXT).replace(/[\s\p{Cc}\p{Cf}]+/gu, ' ')}`)] : [];
}

function stopLines(stop: Stop): string[] {
  const { rule, action = rule, target, text } = stop;
  return [`  ${describeAnswer(stop)}${target ? ` at ${printable(target)}` : ''} (${action})`, ...textLine(text)];
}

function renderTurn(turn: ReplayedTurn): string {
  const { number, label, base, cause, startsTask, interrupted, stops, prompt } = turn;
  const notes = [
    turn.settled && turn.settled !== turn.tier && `settled at ${turn.settled}`,
    label && `labelled ${label}`,
    !startsTask && 'same task',
    interrupted && 'interrupted',
    base && `base policy: ${describeOutcome(base)}`,
  ].filter(Boolean);
  const details = [
    ...textLine(prompt),
    ...(cause ? [`  because of ${describeCause(cause)}`] : []),
    ...(turn.files.length > 0 ? [`  writes ${describeFiles(turn)}`] : []),
    ...stops.flatMap(stopLines),
  ];
  const title = `${colour.bold(`Turn ${number}`)}: ${describeOutcome(turn)}`;
  return [notes.length > 0 ? `${title} (${notes.join('; ')})` : title, ...details].join('\n');
}

/** One session, turn by turn. */
export function renderExplained({ id, host, turns }: ReplayedSession): string {
  return [`Session ${printable(id)} (${printable(host)})`, ...turns.map(renderTurn)].join('\n');
}
