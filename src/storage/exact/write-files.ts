import {
  chmodSync,
  closeSync,
  existsSync,
  lstatSync,
  mkdirSync,
  openSync,
  readdirSync,
  renameSync,
  rmdirSync,
  rmSync,
  symlinkSync,
  unlinkSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { fileError, MEBIBYTE } from '../text.js';
import { foldersOf, nameOf, onDisk } from './names.js';
import type { GitRepository } from './repository.js';
import { type FileSnapshot, LINK, type StoredFile, SUBMODULE } from './snapshot.js';

/** No more than this is held in memory at once. */
const BATCH_BYTES = 32 * MEBIBYTE;
/** Inside the project, as a rename cannot cross file systems. */
const STAGING = '.tiergate-incoming-';

type Target = StoredFile & { path: Buffer };

function objectList(targets: readonly Target[]): string {
  return targets.map(({ object }) => `${object}\n`).join('');
}

function writeBatch(repository: GitRepository, batch: readonly Target[]): void {
  const output = repository.run(['cat-file', '--batch=%(objectsize)', '--buffer'], { input: objectList(batch) });
  let at = 0;
  for (const { path, mode } of batch) {
    const start = output.indexOf('\n', at) + 1;
    const bytes = output.subarray(start, start + Number(output.subarray(at, start).toString()));
    if (mode === LINK) symlinkSync(bytes, path);
    else writeFileSync(path, bytes, { flag: 'wx', mode: 0o600 });
    at = start + bytes.length + 1;
  }
}

function writeLarge(repository: GitRepository, { path, object }: Target): void {
  const file = openSync(path, 'wx', 0o600);
  try {
    repository.run(['cat-file', 'blob', object], { stdio: ['ignore', file, 'pipe'] });
  } finally {
    closeSync(file);
  }
}

function writeBlobs(repository: GitRepository, targets: readonly Target[]): void {
  const sizes = repository.lines(['cat-file', '--batch-check=%(objectsize)', '--buffer'], {
    input: objectList(targets),
  });
  let [batch, bytes]: [Target[], number] = [[], 0];
  for (const [at, target] of targets.entries()) {
    const size = Number(sizes[at]);
    // For a missing object the size is no number, and git then reports it.
    if (!(size <= BATCH_BYTES)) writeLarge(repository, target);
    else {
      batch.push(target);
      bytes += size;
    }
    if (bytes < BATCH_BYTES && at < targets.length - 1) continue;
    writeBatch(repository, batch);
    [batch, bytes] = [[], 0];
  }
  for (const { path, mode } of targets) if (mode !== LINK) chmodSync(path, mode & 0o7777);
}

/** Makes the missing folders of these files, and sets their permissions once `fill` has run, as some are read-only. */
function withFolders(root: string, { files, folders }: FileSnapshot, fill: () => void): void {
  const missing = [...new Set([...files.keys()].flatMap(foldersOf))].filter((path) => !existsSync(onDisk(root, path)));
  for (const path of missing) mkdirSync(onDisk(root, path), { recursive: true });
  fill();
  for (const path of missing.reverse()) {
    const permissions = folders.get(path);
    if (permissions !== undefined) chmodSync(onDisk(root, path), permissions);
  }
}

/** Writes files that are not there yet. A submodule becomes an empty folder. */
export function writeSnapshot(repository: GitRepository, root: string, snapshot: FileSnapshot): void {
  const targets = [...snapshot.files].map(([path, file]) => ({ ...file, path: onDisk(root, path) }));
  withFolders(root, snapshot, () => {
    for (const { path, mode } of targets) if (mode === SUBMODULE) mkdirSync(path, { recursive: true });
    writeBlobs(
      repository,
      targets.filter(({ mode }) => mode !== SUBMODULE),
    );
  });
}

/** The files that would have to go for one to be written here, ignored ones included. Links are not followed. */
export function filesInTheWay(root: string, path: string): string[] {
  for (const part of [...foldersOf(path), path]) {
    const stats = lstatSync(onDisk(root, part), { throwIfNoEntry: false });
    if (!stats?.isDirectory()) return stats ? [part] : [];
  }
  return readdirSync(onDisk(root, path), 'buffer').flatMap((name) => filesInTheWay(root, `${path}/${nameOf(name)}`));
}

function removeFiles(root: string, paths: readonly string[], keptFolders: FileSnapshot['folders']): void {
  for (const path of paths) unlinkSync(onDisk(root, path));
  for (const folder of [...new Set(paths.flatMap(foldersOf))].sort().reverse()) {
    const isKept = keptFolders.has(folder) || join(root, folder) === process.cwd();
    if (!isKept && readdirSync(onDisk(root, folder)).length === 0) rmdirSync(onDisk(root, folder));
  }
}

/**
 * Removes `removed` and the folders that this empties, and writes the snapshot's files over what is there. Each is
 * first written in full elsewhere and then renamed, so whenever this is cut short, a file is wholly old or wholly new.
 */
export function replaceFiles(
  repository: GitRepository,
  root: string,
  id: string,
  snapshot: FileSnapshot,
  removed: readonly string[],
): void {
  const staging = join(root, `${STAGING}${id.slice(0, 12)}`);
  const staged = [...snapshot.files].map(([name, file], at) => ({ ...file, name, path: onDisk(staging, String(at)) }));
  try {
    rmSync(staging, { recursive: true, force: true });
    mkdirSync(staging, { mode: 0o700 });
    writeFileSync(join(staging, '.gitignore'), '*\n');
    writeBlobs(repository, staged);
    removeFiles(root, removed, snapshot.folders);
    withFolders(root, snapshot, () => {
      for (const { name, path } of staged) {
        const target = onDisk(root, name);
        if (lstatSync(target, { throwIfNoEntry: false })?.isDirectory()) rmSync(target, { recursive: true });
        renameSync(path, target);
      }
    });
  } catch (error) {
    const { dest, path = root } = error as { dest?: string; path?: string };
    throw fileError(dest ?? path, error);
  } finally {
    rmSync(staging, { recursive: true, force: true });
  }
}
