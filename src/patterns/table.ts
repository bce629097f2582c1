/** One entry of a table. A table holds a line for each: `key TAB sense TAB term`, the term left out if it is the key. */
export interface Row {
  /** The entry in the folded form that it is looked up by. */
  key: string;
  /** An index into the rules' senses. */
  sense: number;
  /** The entry as it was written. */
  term: string;
}

function lineOf({ key, sense, term }: Row): string {
  return `${key}\t${sense}${term === key.trim() ? '' : `\t${term}`}`;
}

/** The table with these changes. Its other rows are not parsed, and sorting what is nearly sorted is quick. */
export function editTable(table: string, { added, removed = [] }: { added: Row[]; removed?: Row[] }): string {
  if (added.length + removed.length === 0) return table;
  const gone = new Set(removed.map(lineOf));
  const lines = table.split('\n').slice(0, -1);
  const kept = gone.size > 0 ? lines.filter((line) => !gone.has(line)) : lines;
  return [...kept.concat(added.map(lineOf)).sort(), ''].join('\n');
}

/** The rows that only one of two tables has. */
export function differingRows(one: string, other: string): Row[] {
  if (one === other) return [];
  const lines = new Set(one.split('\n'));
  for (const line of other.split('\n')) if (!lines.delete(line)) lines.add(line);
  return readTable([...lines, ''].join('\n'));
}

const ANY_ROW = rowPattern('\\d+');

function rowPattern(senses: string): RegExp {
  return new RegExp(`^([^\\t\\n]*)\\t(${senses})(?:\\t([^\\n]*))?\\n`, 'gm');
}

/** The rows of a table, or only those with one of these senses. */
export function readTable(table: string, senses?: readonly number[]): Row[] {
  const pattern = senses ? rowPattern(senses.join('|')) : ANY_ROW;
  const rows: Row[] = [];
  for (let line = pattern.exec(table); line; line = pattern.exec(table)) {
    const key = line[1] as string;
    rows.push({ key, sense: Number(line[2]), term: line[3] ?? key.trim() });
  }
  return rows;
}

/** A stretch this short is searched sooner than it is halved. */
const SHORT_STRETCH = 1024;

/** Where the first line that starts with `prefix` starts, or -1. */
function findFirst(table: string, prefix: string): number {
  let low = 0;
  let high = table.length;
  while (high - low > SHORT_STRETCH) {
    const start = table.lastIndexOf('\n', (low + high) >>> 1) + 1;
    if (start >= high) break;
    if (table.slice(start, start + prefix.length) < prefix) low = table.indexOf('\n', start) + 1;
    else high = start;
  }
  if (table.startsWith(prefix, low)) return low;
  const lineBreak = table.slice(low, high + prefix.length).indexOf(`\n${prefix}`);
  return lineBreak < 0 ? -1 : low + lineBreak + 1;
}

/** The lines that start with `prefix`, which are themselves a table. */
export function narrowTable(table: string, prefix: string): string {
  const start = findFirst(table, prefix);
  if (start < 0) return '';
  let end = start;
  while (end < table.length && table.startsWith(prefix, end)) end = table.indexOf('\n', end) + 1;
  return table.slice(start, end);
}

export function rowsWithKey(table: string, key: string): Row[] {
  return readTable(narrowTable(table, `${key}\t`));
}
