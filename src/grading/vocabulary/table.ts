/** One entry of a table. A table holds a line for each: `key TAB sense TAB term`, the term left out if it is the key. */
export interface Row {
  /** The entry in the folded form that it is looked up by. */
  key: string;
  /** An index into the rules' senses. */
  sense: number;
  /** The entry as it was written. */
  term: string;
}

export function writeTable(rows: readonly Row[]): string {
  const lines = rows.map(({ key, sense, term }) => `${key}\t${sense}${term === key.trim() ? '' : `\t${term}`}\n`);
  return lines.sort().join('');
}

export function readTable(table: string): Row[] {
  return table
    .split('\n')
    .slice(0, -1)
    .map((line) => {
      const [key = '', sense, term = key.trim()] = line.split('\t');
      return { key, sense: Number(sense), term };
    });
}

/** Where the first line that does not sort before `text` starts. */
function lowerBound(table: string, text: string): number {
  let low = 0;
  let high = table.length;
  while (low < high) {
    const start = table.lastIndexOf('\n', ((low + high) >>> 1) - 1) + 1;
    if (table.slice(start, start + text.length) < text) low = table.indexOf('\n', start) + 1;
    else high = start;
  }
  return low;
}

/** The lines that start with `prefix`, which are themselves a table. */
export function narrowTable(table: string, prefix: string): string {
  const rest = table.slice(lowerBound(table, prefix));
  return rest.startsWith(prefix) ? rest.slice(0, lowerBound(rest, `${prefix}\uffff`)) : '';
}
