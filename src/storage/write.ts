import { existsSync, mkdirSync, readFileSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import { makeOwnFolder, removeLink } from './links.js';
import { fileError } from './text.js';

interface WriteOptions {
  /** False for what can be rebuilt after a power cut. */
  fsync?: boolean;
  /** The file is Tiergate's own, so a link in its place is replaced, not followed. */
  own?: boolean;
}

/** Replaces the file whole or not at all. */
export function writeText(path: string, text: string, { fsync, own }: WriteOptions = {}): void {
  try {
    mkdirSync(dirname(path), { recursive: true });
    if (own) removeLink(path);
    writeFileAtomic.sync(path, text, { fsync });
  } catch (error) {
    throw fileError(path, error);
  }
}

/** Writes or, with no text, removes a file under the `state/` of a policy. One that already holds the text is left. */
export function updateState(root: string, path: string, text: string | undefined): void {
  makeOwnFolder(root, path.split('/').slice(0, -1));
  const file = join(root, path);
  if (text === undefined) rmSync(file);
  else if (!existsSync(file) || readFileSync(file, 'utf8') !== text) writeText(file, text, { own: true });
}
