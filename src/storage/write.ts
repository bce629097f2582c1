import { mkdirSync } from 'node:fs';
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
