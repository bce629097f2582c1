import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import type { EmittedFile, Exporters } from '../hosts/emitted.js';
import { hostIds, loadExporters } from '../hosts/registry.js';
import { listFolder } from '../storage/folder.js';
import { COMPOSED_FILE, targetFolder } from './emit.js';

/** The files where `compose` writes, whoever wrote them. A damaged one reads as drift, which `compose` mends. */
export function readEmitted(root: string): EmittedFile[] {
  // What lies behind a link must never be removed as a leftover.
  const hostFiles = hostIds('exporter').flatMap((target) =>
    listFolder(root, targetFolder(target), { followLinks: false }),
  );
  return [COMPOSED_FILE, ...hostFiles.sort()]
    .filter((path) => statSync(join(root, path), { throwIfNoEntry: false })?.isFile())
    .map((path) => ({ path, text: new TextDecoder().decode(readFileSync(join(root, path))) }));
}

/** A host that was emitted once is emitted from then on, so that its files cannot go stale unnoticed. */
export function exportersOf(stored: readonly EmittedFile[], asked?: string): Promise<Exporters> {
  const wasEmitted = (id: string): boolean => stored.some(({ path }) => path.startsWith(`${targetFolder(id)}/`));
  return loadExporters(hostIds().filter((id) => id === asked || wasEmitted(id)));
}
