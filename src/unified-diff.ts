import { createTwoFilesPatch, FILE_HEADERS_ONLY } from 'diff';

// Past this many changed lines a diff takes long to find and nobody reads it.
const MOST_EDITS = 4000;

/** A unified diff. An absent side is a file that is created or removed. */
export function unifiedDiff(path: string, before: string | undefined, after: string | undefined): string {
  const [from, to] = [
    before === undefined ? '/dev/null' : `a/${path}`,
    after === undefined ? '/dev/null' : `b/${path}`,
  ];
  const options = { context: 3, headerOptions: FILE_HEADERS_ONLY, maxEditLength: MOST_EDITS };
  const patch = createTwoFilesPatch(from, to, before ?? '', after ?? '', undefined, undefined, options);
  return patch ?? `--- ${from}\n+++ ${to}\nMore than ${MOST_EDITS} lines differ.\n`;
}
