import type { ChangedFile, Edit } from './change.js';

/** The hunk of a merge has one more `@` and one more range for each further parent. */
const HUNK = /^@(@+) -\d+(?:,(\d+))?(?: -[\d,]+)* \+\d+(?:,(\d+))? @@/;
const FILE_START = /^diff --(git|cc|combined) (.*)/;
const HEADER = /^(---|\+\+\+|rename from|rename to|copy to|new file|deleted file|new mode) (.*)/;
const BINARY = /^(Binary files (.* )?differ|GIT binary patch)$/;
/** A submodule, as `--submodule=log` prints it. */
const SUBMODULE_LOG = /^Submodule (.+) [\da-f]+\.{2,3}[\da-f]+/;
const SUBMODULE_COMMIT = /^Subproject commit [\da-f]+(-dirty)?$/;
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

/**
 * Reads the hunk whose header is at `start`. Its counts say where it ends, since a removed line may begin with `--`.
 * A merge is compared with its first parent.
 */
function readHunk(lines: readonly string[], start: number): { edit: Edit; end: number; showsChange: boolean } {
  const [, parents = '', removed = '1', added = '1'] = HUNK.exec(lines[start] as string) ?? [];
  const [before, after]: [string[], string[]] = [[], []];
  let [end, showsChange] = [start + 1, false];
  for (; end < lines.length; end++) {
    const line = lines[end] as string;
    if (line[0] === '\\') continue;
    const marks = line.slice(0, parents.length);
    if (/[^-+ ]/.test(marks)) break;
    const isChanged = marks.trim() !== '';
    // A changed line past the counts still belongs to the hunk, unless it starts the next file or a mail's signature.
    const isComplete = before.length >= Number(removed) && after.length >= Number(added);
    if (isComplete && (!isChanged || line === '-- ' || startsPlainFile(lines, end))) break;
    showsChange ||= isChanged;
    const isKept = !marks.includes('-');
    if (isKept ? marks[0] !== '+' : marks[0] === '-') before.push(line.slice(parents.length));
    if (isKept) after.push(line.slice(parents.length));
  }
  return { edit: { before: before.join('\n'), after: after.join('\n') }, end, showsChange };
}

function startsPlainFile(lines: readonly string[], at: number): boolean {
  return !!lines[at]?.startsWith('--- ') && !!lines[at + 1]?.startsWith('+++ ');
}

interface Entry extends ChangedFile {
  edits?: Edit[];
  /** Some of its change is not in the diff. */
  isPartial?: boolean;
}

function applyHeader(file: Entry, line: string): void {
  if (BINARY.test(line)) Object.assign(file, { binary: true, isPartial: true });
  const [, header, value = ''] = HEADER.exec(line) ?? [];
  const isName = header === '---' || header === '+++';
  if (isName && pathOf(value) === '/dev/null') file.status = header === '---' ? 'added' : 'deleted';
  else if (isName) file.path = pathOf(value);
  else if (header === 'copy to') Object.assign(file, { status: 'added', path: unquoted(value) });
  else if (header === 'rename from') file.from = unquoted(value);
  // An empty file, a plain rename and a new mode have no hunk, and yet all of the change is seen.
  else if (header === 'rename to')
    Object.assign(file, { status: 'renamed', path: unquoted(value), edits: file.edits ?? [] });
  else if (header === 'new file') Object.assign(file, { status: 'added', edits: [] });
  else if (header === 'deleted file') Object.assign(file, { status: 'deleted', edits: [] });
  else if (header === 'new mode') file.edits = [{ before: '', after: line }];
}

/** The file that starts at this line, if one does. Its headers may name it better. */
function fileStartingAt(lines: readonly string[], at: number, isInHeader: boolean): Entry | undefined {
  const line = lines[at] as string;
  const [, format, names = ''] = FILE_START.exec(line) ?? [];
  // Git's line holds the same name twice, unless later headers give both. That of a merge holds it once.
  if (format) return { path: format === 'git' ? pathOf(names.slice(Math.ceil(names.length / 2))) : unquoted(names) };
  const [, submodule] = SUBMODULE_LOG.exec(line) ?? [];
  if (submodule) return { path: submodule };
  return !isInHeader && startsPlainFile(lines, at) ? { path: '' } : undefined;
}

/** The files of a diff as git prints it. What stands between them, such as a commit's message, is skipped. */
export function parseDiff(diff: string): ChangedFile[] {
  const lines = diff.replace(/^\uFEFF/, '').split(/\r?\n/);
  const files: Entry[] = [];
  let isInHeader = false;
  for (let at = 0; at < lines.length; at++) {
    const line = lines[at] as string;
    const started = fileStartingAt(lines, at, isInHeader);
    if (started) {
      files.push(started);
      isInHeader = true;
    }
    const file = files.at(-1);
    if (file && HUNK.test(line)) {
      const { edit, end, showsChange } = readHunk(lines, at);
      file.edits ??= [];
      file.edits.push(edit);
      // A word diff marks no line, and a submodule shows only the name of its commit.
      file.isPartial ||= !showsChange || SUBMODULE_COMMIT.test(edit.after || edit.before);
      [at, isInHeader] = [end - 1, false];
    } else if (file && isInHeader) applyHeader(file, line);
  }
  return files.map(({ isPartial, edits, ...file }) => (isPartial || !edits ? file : { ...file, edits }));
}
