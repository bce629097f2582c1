import { sum } from '../statistics.js';
import {
  type FileSnapshot,
  isRegular,
  isSameFile,
  type StoredFile,
  SUBMODULE,
  statFiles,
  takeSnapshot,
} from '../storage/exact/snapshot.js';
import { filesInTheWay, replaceFiles } from '../storage/exact/write-files.js';
import { storeCopy } from '../storage/rescue/copies.js';
import { privateRepository } from '../storage/rescue/private.js';
import { differingPaths, type Trees } from './trees.js';

/** What is still to be done to the user's files. */
export interface Application {
  result: string;
  written: FileSnapshot;
  removed: string[];
}

function holdsTheSame(a: StoredFile | undefined, b: StoredFile | undefined): boolean {
  return a && b ? a.object === b.object && isRegular(a.mode) === isRegular(b.mode) : a === b;
}

/** The new file, with the permissions of the user's own but for those that the agent changed. */
function withUsersPermissions(next: StoredFile, old?: StoredFile, current?: StoredFile): StoredFile {
  if (!old || !current || ![next, old, current].every(({ mode }) => isRegular(mode))) return next;
  const changed = old.mode ^ next.mode;
  return { ...next, mode: (current.mode & ~changed) | (next.mode & changed) };
}

/**
 * How to bring the user's files from `seed` to `result`, or why that would destroy something of theirs. Files that are
 * already as the result has them are left, so applying again after a crash finishes the job and repeats nothing.
 */
export function planApplication(trees: Trees, seed: string, result: string): Application | { conflict: string } {
  const project = trees.user.folder;
  const [before, after] = [trees.load(seed), trees.load(result)];
  const paths = differingPaths(before, after);
  const nested = paths.find((path) => [before, after].some(({ files }) => files.get(path)?.mode === SUBMODULE));
  if (nested) return { conflict: `it changes ${nested}, which is a git repository of its own` };

  const current = takeSnapshot(trees.store, project, paths, { store: false }).files;
  const clashes = paths.filter(
    (path) => ![before, after].some(({ files }) => holdsTheSame(current.get(path), files.get(path))),
  );
  if (clashes.length > 0) return { conflict: `it would replace your own version of ${clashes.join(', ')}` };

  const files: FileSnapshot['files'] = new Map();
  for (const path of paths) {
    const next = after.files.get(path);
    const file = next && withUsersPermissions(next, before.files.get(path), current.get(path));
    if (file && !isSameFile(file, current.get(path))) files.set(path, file);
  }
  const removed = new Set(paths.filter((path) => current.has(path) && !after.files.has(path)));
  const displaced = [...files.keys()]
    .flatMap((path) => (current.has(path) ? [] : filesInTheWay(project, path)))
    .find((path) => !removed.has(path));
  if (displaced) return { conflict: `it would remove your ${displaced}` };
  return { result, written: { files, folders: after.folders }, removed: [...removed] };
}

/** Keeps the files that an application will replace, and returns the id with which `tiergate rescue` undoes it. */
export function keepForUndo({ user }: Trees, { written, removed }: Application, label: string): string {
  const repository = privateRepository(user);
  const paths = [...written.files.keys(), ...removed];
  const bytes = sum([...statFiles(user.folder, paths).found.values()].map(({ size }) => size));
  const working = takeSnapshot(repository, user.folder, paths);
  return storeCopy(repository, { folder: user.folder, working, written: [...written.files], bytes }, label).id;
}

export function apply({ user, store }: Trees, { result, written, removed }: Application): void {
  replaceFiles(store, user.folder, result, written, removed);
}
