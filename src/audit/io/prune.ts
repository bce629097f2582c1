import {
  cpSync,
  existsSync,
  lstatSync,
  readFileSync,
  readlinkSync,
  realpathSync,
  renameSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { basename, dirname, join, relative } from 'node:path';
import glob from 'fast-glob';
import type { Exporters } from '../../hosts/emitted.js';
import { kindOfFile } from '../../policy/layout.js';
import type { PolicyFile, PolicySource } from '../../policy/policy.js';
import { InputError } from '../../problems.js';
import { makeLocalDir } from '../../storage/workspace.js';
import { removalOrder, type Unreferenced } from '../dead.js';
import { requireInside } from './inside.js';
import { type Proof, proveUnchanged } from './proof.js';

const BACKUPS = 'pruned';
const STUB_MARK = '# An interrupted prune left this file. "tiergate audit --restore" brings back the original.\n';
const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

interface Home {
  root: string;
  localDir: string;
}

export interface Pruned {
  proof: Proof;
  /** The folder of the copies, relative to the policy root. */
  backup: string;
}

/** A link is copied as the link that it is. */
function copy(from: string, to: string): void {
  cpSync(from, to, { verbatimSymlinks: true, preserveTimestamps: true });
}

/** Renames over the file, so that a link is replaced rather than followed. The loader skips the hidden draft. */
function replace(file: string, write: (draft: string) => void): void {
  const draft = join(dirname(file), `.${basename(file)}.${process.pid}`);
  write(draft);
  renameSync(draft, file);
}

/** A handled signal waits for synchronous work to end. */
function uninterrupted<Result>(work: () => Result): Result {
  const wait = (): void => {};
  for (const signal of SIGNALS) process.on(signal, wait);
  try {
    return work();
  } finally {
    for (const signal of SIGNALS) process.off(signal, wait);
  }
}

function refuseLinksInto(root: string, removed: readonly string[], kept: readonly PolicyFile[]): void {
  const targets = new Map(removed.map((file) => [realpathSync(join(root, file)), file]));
  for (const { path } of kept) {
    const target = lstatSync(join(root, path)).isSymbolicLink() && targets.get(realpathSync(join(root, path)));
    if (target)
      throw new InputError({
        file: path,
        cause: `is in use and links to the same file as ${target}; nothing was changed`,
      });
  }
}

function remove(root: string, free: readonly Unreferenced[], tangled: readonly Unreferenced[]): void {
  for (const { file } of free) rmSync(join(root, file));
  for (const { id, file } of tangled) {
    replace(join(root, file), (draft) => writeFileSync(draft, `${STUB_MARK}id: "${id}"\ndescription: Pruned.\n`));
  }
  for (const { file } of tangled) rmSync(join(root, file));
}

/**
 * Deletes the dead files once the proof holds and a copy of each is kept. A signal waits, an error rolls back, and
 * after a kill at any step the policy still loads and composes the same.
 */
export function prune(
  { root, localDir }: Home,
  files: readonly PolicyFile[],
  source: PolicySource,
  exporters: Exporters,
): Pruned {
  const { free, tangled } = removalOrder(source);
  const removed = [...free, ...tangled].map(({ file }) => file).sort();
  const gone = new Set(removed);
  const kept = files.filter(({ path }) => !gone.has(path));
  const proof = proveUnchanged(source.policy, kept, exporters);
  for (const folder of new Set([...removed.map(dirname), relative(root, join(localDir, BACKUPS))]))
    requireInside(root, folder);
  refuseLinksInto(root, removed, kept);

  const backup = makeLocalDir(localDir, BACKUPS, new Date().toISOString().replaceAll(':', '-'));
  uninterrupted(() => {
    try {
      for (const file of removed) copy(join(root, file), join(backup, file));
      remove(root, free, tangled);
    } catch (error) {
      restoreFrom(root, backup);
      throw error;
    }
  });
  return { proof, backup: relative(root, backup) };
}

function isVacant(file: string): boolean {
  const entry = lstatSync(file, { throwIfNoEntry: false });
  return !entry || (entry.isFile() && readFileSync(file, 'utf8').startsWith(STUB_MARK));
}

function contentOf(file: string): string {
  return lstatSync(file).isSymbolicLink() ? `link ${readlinkSync(file)}` : `file ${readFileSync(file, 'utf8')}`;
}

export interface Restored {
  restored: string[];
  /** Files that exist again with other content, which are never overwritten. */
  skipped: string[];
  backup: string;
}

function restoreFrom(root: string, backup: string): Restored {
  const saved = glob
    .sync('**', { cwd: backup, onlyFiles: false, followSymbolicLinks: false })
    .filter(kindOfFile)
    .sort();
  for (const folder of new Set(saved.map(dirname))) requireInside(root, folder);
  const differs = (file: string): boolean => contentOf(join(root, file)) !== contentOf(join(backup, file));
  const skipped = saved.filter((file) => !isVacant(join(root, file)) && differs(file));
  const restored = saved.filter((file) => isVacant(join(root, file)));
  for (const file of restored) replace(join(root, file), (draft) => copy(join(backup, file), draft));
  // A copy that did not go back is the only one left, so it is set aside rather than deleted.
  if (skipped.length === 0) rmSync(backup, { recursive: true });
  else renameSync(backup, `${backup}.kept`);
  return { restored, skipped, backup: relative(root, skipped.length === 0 ? backup : `${backup}.kept`) };
}

/** Undoes the latest prune that has not been undone. */
export function restore({ root, localDir }: Home): Restored {
  const folder = join(localDir, BACKUPS);
  requireInside(root, relative(root, folder));
  const latest =
    existsSync(folder) &&
    glob.sync('*Z', { cwd: folder, onlyDirectories: true, followSymbolicLinks: false }).sort().at(-1);
  if (!latest) throw new InputError({ file: relative(root, folder), cause: 'holds no prune to restore' });
  return uninterrupted(() => restoreFrom(root, join(folder, latest)));
}
