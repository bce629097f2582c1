import stringWidth from 'fast-string-width';
import { explainGrade } from '../grading/explain.js';
import type { Grade } from '../grading/task.js';
import { colour } from './colour.js';
import { markText } from './marks.js';

const MOST_ROWS = 20;
const DEFAULT_COLUMNS = 80;

/** How each of the marks of `markText` is drawn. */
const MARKS = [' ', colour.green('-'), colour.yellow('^'), colour.red('^'), colour.cyan('~')];

/** One screen line of the text, with the line of marks to put under it. */
interface Row {
  text: string;
  marks: string;
}

function* rowsOf(text: string, marks: Uint8Array, columns: number): Generator<Row> {
  let [row, used] = [{ text: '', marks: '' }, 0];
  // A character with its combining marks, or an emoji with those joined to it.
  for (const { 0: typed, index } of text.matchAll(
    /\r\n|[\s\S](?:[\p{M}\p{Emoji_Modifier}]|\u200d\p{Extended_Pictographic})*/gu,
  )) {
    const character = typed.replace(/\p{Cc}/gu, ' ').replace(/^\p{Cf}/u, '');
    const width = stringWidth(character);
    const endsLine = typed.includes('\n');
    if (endsLine || used + width > columns) {
      yield row;
      [row, used] = [{ text: '', marks: '' }, 0];
    }
    if (endsLine) continue;
    row.text += character;
    row.marks += (MARKS[marks[index] ?? 0] as string).repeat(width);
    used += width;
  }
  yield row;
}

/** The text with its hits and negations underlined, and one line of why. Of a long text, the rows that weigh most. */
export function renderGrade(text: string, grade: Grade, columns: number): string {
  const marks = markText(text, grade.hits);
  const rows = [...rowsOf(text, marks, columns || DEFAULT_COLUMNS)].filter((row) => row.text.trim());
  const fitting = [rows, ...[/\S/, /[\^~]/].map((mark) => rows.filter((row) => mark.test(row.marks)))];
  const shown = (fitting.find((some) => some.length <= MOST_ROWS) ?? fitting.at(-1) ?? []).slice(0, MOST_ROWS);
  const lines = shown.flatMap((row) => [row.text, row.marks.trimEnd()].filter(Boolean));
  const hidden = rows.length - shown.length;
  if (hidden > 0) lines.push(colour.dim(`(${hidden} more lines; --json lists every hit)`));
  return [...lines, colour.bold(explainGrade(grade))].join('\n');
}
