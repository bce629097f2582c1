import { existsSync, mkdirSync, readFileSync } from 'node:fs';
import { dirname } from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import { fileError } from './text.js';

/** Replaces the file whole or not at all. `fsync: false` is for what can be rebuilt after a power cut. */
export function writeText(path: string, text: string, options: { fsync?: boolean; mode?: number } = {}): void {
  try {
    mkdirSync(dirname(path), { recursive: true });
    writeFileAtomic.sync(path, text, options);
  } catch (error) {
    throw fileError(path, error);
  }
}

/** Leaves a file alone that already holds the text. */
export function updateText(path: string, text: string): void {
  if (!existsSync(path) || readFileSync(path, 'utf8') !== text) writeText(path, text);
}
