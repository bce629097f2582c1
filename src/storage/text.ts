import { readFileSync, statSync } from 'node:fs';
import { InputError, type Position } from '../problems.js';

export const MEBIBYTE = 1024 * 1024;
const utf8 = new TextDecoder('utf-8', { fatal: true });

const FILE_ERRORS: Record<string, string> = {
  ENOENT: 'no such file or folder',
  EACCES: 'permission denied',
  EISDIR: 'is a folder, not a file',
  ENOTDIR: 'a part of the path is not a folder',
  EROFS: 'the file system is read-only',
};

/** Turns a file system error into a message that names the file. */
export function fileError(file: string, error: unknown): Error {
  const { code, message } = error as NodeJS.ErrnoException;
  return code === undefined ? (error as Error) : new InputError({ file, cause: FILE_ERRORS[code] ?? message });
}

export function tooLarge(position: Position, limit: number): InputError {
  return new InputError({ ...position, cause: `larger than the limit of ${limit / MEBIBYTE} MiB` });
}

/** Strict UTF-8, so that text in another encoding is refused rather than read as noise. A BOM is dropped. */
export function decodeText(bytes: Uint8Array, position: Position): string {
  try {
    // English in UTF-16 is valid UTF-8, with a NUL after each letter.
    if (!bytes.includes(0)) return utf8.decode(bytes);
  } catch {}
  throw new InputError({ ...position, cause: 'not UTF-8 text', remedy: 'Save it as UTF-8.' });
}

/** `shownAs` is the name that messages give the file. */
export function readText(path: string, maxBytes: number, shownAs: string = path): string {
  try {
    if (statSync(path).size > maxBytes) throw tooLarge({ file: shownAs }, maxBytes);
    return decodeText(readFileSync(path), { file: shownAs });
  } catch (error) {
    throw fileError(shownAs, error);
  }
}

export function readTextIfPresent(path: string, maxBytes: number, shownAs: string = path): string | undefined {
  return statSync(path, { throwIfNoEntry: false }) && readText(path, maxBytes, shownAs);
}
