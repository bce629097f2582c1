import type { ChangedFile, Edit } from './change.js';

const HUNK = /^@@ -\d+(?:,(\d+))? \+\d+(?:,(\d+))? @@/;
const HEADER = /^(diff --git|diff --cc|---|\+\+\+|rename from|rename to|copy to|new file|deleted file) (.*)/;
const BINARY = /^(Binary files .* differ|GIT binary patch)$/;
const ESCAPES: Record<string, string> = { a: '\x07', b: '\b', f: '\f', n: '\n', r: '\r', t: '\t', v: '\v' };

/** Git quotes an unusual name as C would, with each byte outside ASCII in octal. */
function unquoted(name: string): string {
  if (!name.startsWith('"')) return name.replace(/\t.*/, '');
  const decode = (octals: string): string =>
    new TextDecoder().decode(Uint8Array.from(octals.split('\\').slice(1), (byte) => Number.parseInt(byte, 8)));
  return name
    .slice(1, name.lastIndexOf('"'))
    .replace(/((?:\\[0-7]{3})+)|\\(.)/g, (_, octals, mark) => (octals ? decode(octals) : (ESCAPES[mark] ?? mark)));
}

/** Without `a/` and `b/`, or the letters that `diff.mnemonicPrefix` puts in their place. */
function pathOf(name: string): string {
  return unquoted(name).replace(/^[abciow]\//, '');
}

/** Reads the hunk whose header is at `start`. Its counts say where it ends, since a removed line may begin with `--`. */
function readHunk(lines: readonly string[], start: number): { edit: Edit; end: number } {
  const [, removed = '1', added = '1'] = HUNK.exec(lines[start] as string) ?? [];
  const [before, after]: [string[], string[]] = [[], []];
  let end = start + 1;
  for (; end < lines.length; end++) {
    const line = lines[end] as string;
    const isComplete = before.length >= Number(removed) && after.length >= Number(added);
    // A line past the counts still belongs to the hunk, unless it starts the next file.
    if (isComplete && !/^[-+\\]/.test(line)) break;
    if (isComplete && line.startsWith('--- ') && lines[end + 1]?.startsWith('+++ ')) break;
    if (!/^(?:[-+ \\]|$)/.test(line)) break;
    if (line[0] === '\\') continue;
    if (line[0] !== '+') before.push(line.slice(1));
    if (line[0] !== '-') after.push(line.slice(1));
  }
  return { edit: { before: before.join('\n'), after: after.join('\n') }, end };
}

type Entry = ChangedFile & { edits?: Edit[] };

function applyHeader(file: Entry, header: string, value: string): void {
  if (header === 'new file' || header === 'copy to' || (header === '---' && pathOf(value) === '/dev/null'))
    file.status = 'added';
  else if (header === 'deleted file' || (header === '+++' && pathOf(value) === '/dev/null')) file.status = 'deleted';
  else if (header === 'rename from') Object.assign(file, { status: 'renamed', from: unquoted(value) });
  else if (header === '---' || header === '+++') file.path = pathOf(value);
  if (header === 'rename to' || header === 'copy to') file.path = unquoted(value);
  // An empty file and a plain rename have no hunk, and yet all of the change is seen.
  if (/^(new|deleted) file|^rename/.test(header)) file.edits ??= [];
}

/** The files of a diff as git prints it. What stands between them, such as a commit's message, is skipped. */
export function parseDiff(diff: string): ChangedFile[] {
  const lines = diff.replace(/^\uFEFF/, '').split(/\r?\n/);
  const files: Entry[] = [];
  let isInHeader = false;
  for (let at = 0; at < lines.length; ) {
    const line = lines[at] as string;
    const file = files.at(-1);
    if (file && HUNK.test(line)) {
      const { edit, end } = readHunk(lines, at);
      file.edits ??= [];
      file.edits.push(edit);
      [at, isInHeader] = [end, false];
      continue;
    }
    const [, header, value = ''] = HEADER.exec(line) ?? [];
    if (header?.startsWith('diff')) {
      // The line holds the same name twice, unless later headers give both.
      files.push({ path: pathOf(header === 'diff --cc' ? value : value.slice(Math.ceil(value.length / 2))) });
      isInHeader = true;
    } else if (header === '---' && !isInHeader && lines[at + 1]?.startsWith('+++ ')) {
      files.push({ path: '' });
      isInHeader = true;
      continue;
    } else if (file && isInHeader && header) applyHeader(file, header, value);
    else if (file && isInHeader && BINARY.test(line)) {
      file.binary = true;
      delete file.edits;
    }
    at++;
  }
  return files;
}
