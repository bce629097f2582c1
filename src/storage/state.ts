import { existsSync, readdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { COMPOSED_FILE, type Drift, targetFolder } from '../emit.js';
import type { EmittedFile } from '../hosts/emitted.js';
import { TARGET_NAMES } from '../hosts/targets.js';
import { writeText } from './write.js';

/** Node's own recursive listing follows links, and what lies out there must never be removed as a leftover. */
function pathsUnder(root: string, folder: string): string[] {
  if (!existsSync(join(root, folder))) return [];
  return readdirSync(join(root, folder), { withFileTypes: true }).flatMap((entry) =>
    entry.isDirectory() ? pathsUnder(root, `${folder}/${entry.name}`) : `${folder}/${entry.name}`,
  );
}

/** The files where `compose` writes, whoever wrote them. A damaged one reads as drift, which `compose` mends. */
export function readEmitted(root: string): EmittedFile[] {
  return [COMPOSED_FILE, ...TARGET_NAMES.flatMap((target) => pathsUnder(root, targetFolder(target)).sort())]
    .filter((path) => statSync(join(root, path), { throwIfNoEntry: false })?.isFile())
    .map((path) => ({ path, text: new TextDecoder().decode(readFileSync(join(root, path))) }));
}

export function mendDrift(root: string, drift: readonly Drift[]): void {
  for (const { path, fresh } of drift) {
    if (fresh === undefined) rmSync(join(root, path));
    else writeText(join(root, path), fresh);
  }
}
