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

export interface ChangedLines {
  added: string[];
  removed: string[];
}

function linesOf(text: string): string[] {
  return text
    .split('\n')
    .map((line) => line.trim())
    .filter(Boolean);
}

/** The lines that only one side has. Blank lines, indentation and lines that moved within the file are left out. */
export function changedLines(edits: readonly Edit[]): ChangedLines {
  const unmatched = new Map<string, number>();
  for (const line of edits.flatMap(({ before }) => linesOf(before)))
    unmatched.set(line, (unmatched.get(line) ?? 0) + 1);
  const added: string[] = [];
  for (const line of edits.flatMap(({ after }) => linesOf(after))) {
    const count = unmatched.get(line);
    if (count) unmatched.set(line, count - 1);
    else added.push(line);
  }
  return { added, removed: [...unmatched].flatMap(([line, count]) => Array<string>(count).fill(line)) };
}
