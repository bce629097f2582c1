import { existsSync, readFileSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { COMPOSED_FILE, type Drift, targetFolder } from '../emit.js';
import type { EmittedFile } from '../hosts/emitted.js';
import { TARGET_NAMES } from '../hosts/targets.js';
import { writeText } from './write.js';

async function hostFilePaths(root: string): Promise<string[]> {
  const folders = TARGET_NAMES.map(targetFolder).filter((folder) => existsSync(join(root, folder)));
  if (folders.length === 0) return [];
  const { default: glob } = await import('fast-glob');
  const patterns = folders.map((folder) => `${folder}/**`);
  return glob.sync(patterns, { cwd: root, dot: true, onlyFiles: false, followSymbolicLinks: false }).sort();
}

/** The files where `compose` writes, whoever wrote them. A damaged one reads as drift, which `compose` mends. */
export async function readEmitted(root: string): Promise<EmittedFile[]> {
  return [COMPOSED_FILE, ...(await hostFilePaths(root))]
    .filter((path) => statSync(join(root, path), { throwIfNoEntry: false })?.isFile())
    .map((path) => ({ path, text: new TextDecoder().decode(readFileSync(join(root, path))) }));
}

export function mendDrift(root: string, drift: readonly Drift[]): void {
  for (const { path, fresh } of drift) {
    if (fresh === undefined) rmSync(join(root, path));
    else writeText(join(root, path), fresh);
  }
}
