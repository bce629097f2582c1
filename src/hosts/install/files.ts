import { readdirSync, readFileSync, rmdirSync, rmSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { diffLines } from 'diff';
import { InputError } from '../../problems.js';
import { namesIn } from '../../storage/folder.js';
import { MEBIBYTE, readTextIfPresent } from '../../storage/text.js';
import { writeText } from '../../storage/write.js';
import { type EmittedFile, GENERATED_NOTE } from '../emitted.js';
import type { FileEdit } from './installer.js';

const MAX_SETTINGS_BYTES = 8 * MEBIBYTE;
const LINE_END = /\r\n?|\n/g;
const BOM = '\uFEFF';

export function readSettings(file: string): string | undefined {
  return readTextIfPresent(file, MAX_SETTINGS_BYTES);
}

/** Each line that was there keeps its own end, and a new one ends as the line before it. */
function withLineEnds(before: string, plain: string, after: string): string {
  const ends = before.match(LINE_END) ?? [];
  let end = ends[0] ?? '\n';
  const next = (): string => {
    end = ends.shift() ?? end;
    return end;
  };
  const parts = diffLines(plain, after).map(({ added, removed, value }) => {
    const text = value.replaceAll('\n', added ? () => end : next);
    return removed ? '' : text;
  });
  return parts.join('');
}

/** Edits a user's file as plain text with LF, and gives it back its own line ends. */
export function editOf(file: string, change: (text: string | undefined) => string | undefined): FileEdit {
  const before = readSettings(file);
  const plain = before?.replace(LINE_END, '\n');
  const after = change(plain);
  if (after === plain) return { file, before, after: before };
  return { file, before, after: before && plain && after ? withLineEnds(before, plain, after) : after };
}

/** Makes the `tiergate*` files of a folder exactly `wanted`. A file without `mark` is the user's, and is left alone. */
export function ownFileEdits(folder: string, wanted: readonly EmittedFile[], mark = GENERATED_NOTE): FileEdit[] {
  const texts = new Map(wanted.map(({ path, text }) => [basename(path), text]));
  const present = namesIn(folder).filter((name) => /^tiergate.*\.\w+$/.test(name));
  return [...new Set([...present, ...texts.keys()])].sort().map((name) => {
    const file = join(folder, name);
    return editOf(file, (text) => {
      if (text === undefined || text.includes(mark)) return texts.get(name);
      if (!texts.has(name)) return text;
      throw new InputError({
        file,
        cause: 'is not a file that Tiergate wrote',
        remedy: 'Rename or remove it, then install again.',
      });
    });
  });
}

function removeEmptyFolders(folder: string): void {
  if (!/^(?:agents|extensions|\.claude|\.codex|\.pi)$/.test(basename(folder)) || readdirSync(folder).length > 0) return;
  rmdirSync(folder);
  removeEmptyFolders(dirname(folder));
}

export function applyEdit({ file, before, after }: FileEdit): void {
  if (after === undefined) {
    rmSync(file);
    removeEmptyFolders(dirname(file));
  } else {
    const hadBom = before !== undefined && readFileSync(file, 'utf8').startsWith(BOM);
    writeText(file, hadBom ? BOM + after : after);
  }
}
