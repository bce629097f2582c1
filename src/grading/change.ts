/** A stretch of a file before and after a change: a hunk with its context, a replaced string, or the whole file. */
export interface Edit {
  before: string;
  after: string;
}

export interface ChangedFile {
  /** Relative to the project. */
  path: string;
  /** The default is `modified`. */
  status?: 'added' | 'modified' | 'deleted' | 'renamed';
  /** The name that a renamed file had. */
  from?: string;
  /** Left out when the content was not seen. */
  edits?: readonly Edit[];
  /** For a file of which only counts are known: the greater of the lines added and the lines removed. */
  lines?: number;
  binary?: true;
}

/** How many more matches of a global pattern there are after the edits than before. */
export function gainOf(pattern: RegExp, edits: readonly Edit[]): number {
  const count = (text: string): number => text.match(pattern)?.length ?? 0;
  return edits.reduce((sum, { before, after }) => sum + count(after) - count(before), 0);
}

interface ChangedLines {
  text: string;
  /** How many there are. A line that replaces another counts once. */
  size: number;
}

/** What a formatter changes. */
const LAYOUT = /[\s"',;]+/g;

const MORE_THAN_LAYOUT = /[^\s"',;]/;

/** The lines that only one side has, trimmed. Lines that moved within the file or were only formatted are left out. */
export function changedLines(edits: readonly Edit[]): ChangedLines {
  const removed: string[] = [];
  const added: string[] = [];
  for (const edit of edits) {
    const [before, after] = [edit.before.split('\n'), edit.after.split('\n')];
    // Most lines of an edit are context. Passing over the equal ones first spares them the costly match below.
    let [start, end] = [0, 0];
    const shorter = Math.min(before.length, after.length);
    while (start < shorter && before[start] === after[start]) start++;
    while (start + end < shorter && before.at(-1 - end) === after.at(-1 - end)) end++;
    for (const line of before.slice(start, before.length - end)) if (MORE_THAN_LAYOUT.test(line)) removed.push(line);
    for (const line of after.slice(start, after.length - end)) if (MORE_THAN_LAYOUT.test(line)) added.push(line);
  }
  const sides = removed.length > 0 && added.length > 0 ? unmatchedLines(removed, added) : [removed, added];
  const lines = sides.flat().map((line) => line.trim());
  return { text: lines.join('\n'), size: Math.max(...sides.map(({ length }) => length)) };
}

/** The lines of each side that the other lacks. */
function unmatchedLines(removed: readonly string[], added: readonly string[]): string[][] {
  const surplus = new Map<string, { line: string; count: number }>();
  const count = (line: string, step: number): void => {
    const key = line.replace(LAYOUT, '');
    const entry = surplus.get(key);
    if (entry) entry.count += step;
    else surplus.set(key, { line, count: step });
  };
  for (const line of removed) count(line, -1);
  for (const line of added) count(line, 1);
  const [lost, gained]: [string[], string[]] = [[], []];
  for (const entry of surplus.values())
    for (let left = Math.abs(entry.count); left > 0; left--) (entry.count < 0 ? lost : gained).push(entry.line);
  return [lost, gained];
}
