import { lstatSync, readdirSync, readFileSync, rmdirSync, rmSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, dirname, join } from 'node:path';
import { diffLines } from 'diff';
import { InputError } from '../../problems.js';
import { namesIn } from '../../storage/folder.js';
import { MEBIBYTE, readTextIfPresent } from '../../storage/text.js';
import { writeText } from '../../storage/write.js';
import { type EmittedFile, GENERATED_NOTE } from '../emitted.js';
import type { SettingsEdit } from './installer.js';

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

type Change = (text: string | undefined) => string | undefined;

/** Edits a user's file as plain text with LF, and gives it back its own line ends. */
export function editOf(file: string, change: Change, ownPart: (text: string) => string): SettingsEdit {
  const before = readSettings(file);
  const plain = before?.replace(LINE_END, '\n');
  const changed = change(plain);
  const after =
    changed === plain ? before : before && plain && changed ? withLineEnds(before, plain, changed) : changed;
  return { file, before, after, ownPart: (text) => ownPart(text.replace(LINE_END, '\n')) };
}

/** Writes or removes a file of Tiergate's own. One without `mark` is the user's, and is left alone. */
export function ownFileEdit(file: string, wanted: string | undefined, mark = GENERATED_NOTE): SettingsEdit {
  const change: Change = (text) => {
    if (text === undefined || text.includes(mark)) return wanted;
    if (wanted === undefined) return text;
    const remedy = 'Rename or remove it, then install again.';
    throw new InputError({ file, cause: 'is not a file that Tiergate wrote', remedy });
  };
  return { ...editOf(file, change, (text) => text), isOwnFile: true };
}

/** Makes the `tiergate*` files of a folder exactly `wanted`. */
export function ownFileEdits(folder: string, wanted: readonly EmittedFile[], mark?: string): SettingsEdit[] {
  const texts = new Map(wanted.map(({ path, text }) => [basename(path), text]));
  const present = namesIn(folder).filter((name) => /^tiergate.*\.\w+$/.test(name));
  const names = [...new Set([...present, ...texts.keys()])].sort();
  return names.map((name) => ownFileEdit(join(folder, name), texts.get(name), mark));
}

function removeEmptyFolders(folder: string): void {
  const isForSettings =
    /^(?:agents?|extensions|plugins|opencode|hooks|\..+)$/.test(basename(folder)) && folder !== homedir();
  if (!isForSettings || lstatSync(folder).isSymbolicLink() || readdirSync(folder).length > 0) return;
  rmdirSync(folder);
  removeEmptyFolders(dirname(folder));
}

export function applyEdit({ file, before, after }: SettingsEdit): void {
  if (after === undefined) {
    rmSync(file);
    removeEmptyFolders(dirname(file));
  } else {
    const hadBom = before !== undefined && readFileSync(file, 'utf8').startsWith(BOM);
    writeText(file, hadBom ? BOM + after : after);
  }
}
