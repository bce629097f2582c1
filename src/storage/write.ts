import { existsSync, mkdirSync, readFileSync } from 'node:fs';
import { dirname } from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import { removeLink } from './links.js';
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

/** Writes a file of Tiergate's own, unless it already holds the text. */
export function updateText(path: string, text: string): void {
  if (!existsSync(path) || readFileSync(path, 'utf8') !== text) writeText(path, text, { own: true });
}
