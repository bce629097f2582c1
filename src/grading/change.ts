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
  /** The lines added and removed, for a file of which only the counts are known. */
  lines?: number;
  binary?: true;
}

/** How many more matches of a global pattern there are after the edits than before. */
export function gainOf(pattern: RegExp, edits: readonly Edit[]): number {
  const count = (text: string): number => text.match(pattern)?.length ?? 0;
  return edits.reduce((sum, { before, after }) => sum + count(after) - count(before), 0);
}

/** What a formatter changes. */
const LAYOUT = /[\s"',;]+/g;

/** The lines that only one side has, trimmed. Lines that moved within the file or were only formatted are left out. */
export function changedLines(edits: readonly Edit[]): string[] {
  const unmatched = new Map<string, { line: string; surplus: number }>();
  const count = (text: string, step: number): void => {
    for (const line of text.split('\n')) {
      const key = line.replace(LAYOUT, '');
      const entry = unmatched.get(key);
      if (entry) entry.surplus += step;
      else if (key) unmatched.set(key, { line: line.trim(), surplus: step });
    }
  };
  for (const { before, after } of edits) {
    count(before, -1);
    count(after, 1);
  }
  return [...unmatched.values()].flatMap(({ line, surplus }) => Array<string>(Math.abs(surplus)).fill(line));
}
