import { existsSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { COMPOSED_FILE, type Drift, targetFolder } from '../emit.js';
import { type EmittedFile, GENERATED_NOTE } from '../hosts/emitted.js';
import { TARGET_NAMES } from '../hosts/targets.js';
import { writeText } from './write.js';

async function hostFilePaths(root: string): Promise<string[]> {
  const folders = TARGET_NAMES.map(targetFolder).filter((folder) => existsSync(join(root, folder)));
  if (folders.length === 0) return [];
  const { default: glob } = await import('fast-glob');
  return glob
    .sync(
      folders.map((folder) => `${folder}/**`),
      { cwd: root, dot: true, followSymbolicLinks: false },
    )
    .sort();
}

/** What an earlier `compose` left under the policy root. A damaged file reads as drift, which `compose` mends. */
export async function readEmitted(root: string): Promise<EmittedFile[]> {
  const read = (path: string): EmittedFile => ({
    path,
    text: new TextDecoder().decode(readFileSync(join(root, path))),
  });
  const composed = existsSync(join(root, COMPOSED_FILE)) ? [read(COMPOSED_FILE)] : [];
  return [...composed, ...(await hostFilePaths(root)).map(read).filter(({ text }) => text.includes(GENERATED_NOTE))];
}

export function mendDrift(root: string, drift: readonly Drift[]): void {
  for (const { path, fresh } of drift) {
    if (fresh === undefined) rmSync(join(root, path));
    else writeText(join(root, path), fresh);
  }
}
