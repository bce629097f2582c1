import stringWidth from 'fast-string-width';
import { colour } from './colour.js';

/** Columns that line up under colour codes and wide characters. */
export function renderTable(rows: readonly (readonly string[])[], indent = ''): string {
  const measured = rows.map((row) => row.map((text) => ({ text, width: stringWidth(text) })));
  const widths: number[] = [];
  for (const row of measured) {
    for (const [column, { width }] of row.entries()) widths[column] = Math.max(widths[column] ?? 0, width);
  }
  return measured
    .map((row) => row.map(({ text, width }, column) => text + ' '.repeat((widths[column] ?? 0) - width)))
    .map((cells) => (indent + cells.join('  ')).trimEnd())
    .join('\n');
}

export function withHeadings(headings: readonly string[], rows: readonly string[][]): string {
  return renderTable([headings.map((heading) => colour.bold(heading)), ...rows]);
}
