import { join } from 'node:path';
import { joinRecords } from '../exact/names.js';
import { GitRepository, withTemporaryFolder } from '../exact/repository.js';
import { type FileSnapshot, isSameFile, listEntries, takeSnapshot } from '../exact/snapshot.js';
import { filesInTheWay, replaceFiles, writeSnapshot } from '../exact/write-files.js';
import { makeLocalDir, type Workspace } from '../workspace.js';
import { listBranches, listStashes } from './at-risk.js';
import { type Copy, filesOf, STAGED, WORKING } from './copies.js';

type Files = FileSnapshot['files'];

export interface Restoration {
  id: string;
  /** The paths below are from here. */
  folder: string;
  restored: string[];
  /** Files that `run` had added. */
  removed: string[];
  /** Files that have changed since, and were left as they are. */
  newer: string[];
  /** Where the copy's version of a newer file, or a version that was only staged, was put. */
  setAside: string[];
  stashes: string[];
  branches: string[];
}

function under<Value>(prefix: string, entries: Map<string, Value>): Map<string, Value> {
  const inside = [...entries].filter(([path]) => path.startsWith(prefix));
  return new Map(inside.map(([path, value]) => [path.slice(prefix.length), value]));
}

/** Those of the files that hold just what a checkout writes, of a version that git had when the copy was made. */
function untouchedSince({ repository, known }: Copy, current: Files, staged: Files): string[] {
  const [index, head] = [listEntries(repository), repository.head()];
  const committed: Files = head ? listEntries(repository, head) : new Map();
  const log = ['log', '-z', '-m', '--root', '--format=', '--name-only', '--no-renames', '--no-show-signature'];
  const newer = new Set(head ? repository.records([...log, '--ignore-missing', head, '--not', ...known, '--']) : []);
  const unmerged = new Set(repository.records(['diff-files', '-z', '--name-only', '--diff-filter=U']));
  const old = [...current.keys()].filter((path) => {
    const entry = index.get(path);
    if (!entry || newer.has(path) || unmerged.has(path)) return false;
    return [committed, staged].some((files) => files.get(path)?.object === entry.object);
  });
  // Git's own comparison would miss what a filter hides, such as a notebook's new outputs.
  const checkedOut = withTemporaryFolder((spare) => {
    repository.run(['checkout-index', `--prefix=${spare}/`, '-z', '--stdin'], { input: joinRecords(old) });
    return takeSnapshot(repository, spare, old, { store: false }).files;
  });
  return old.filter((path) =>
    [checkedOut, index].some((files) => files.get(path)?.object === current.get(path)?.object),
  );
}

function setAside(localDir: string, { id, repository }: Copy, { files, folders }: FileSnapshot): string[] {
  if (files.size === 0) return [];
  const folder = makeLocalDir(localDir, 'rescued', id);
  const missing = [...files].filter(([path]) => filesInTheWay(folder, path).length === 0);
  writeSnapshot(repository, folder, { files: new Map(missing), folders });
  return [...files.keys()].map((path) => join(folder, path));
}

function restoreFiles(localDir: string, copy: Copy): Omit<Restoration, 'id' | 'folder' | 'stashes' | 'branches'> {
  const project = copy.folder;
  const whole = filesOf(copy);
  const [wanted, staged, written] = [under(WORKING, whole.files), under(STAGED, whole.files), new Map(copy.written)];
  const paths = [...new Set([...wanted.keys(), ...written.keys()])];
  const current = takeSnapshot(copy.repository, project, paths, { store: false }).files;
  const differing = paths.filter((path) => !isSameFile(current.get(path), wanted.get(path)));
  const replaceable = new Set(
    copy.written
      ? differing.filter((path) => current.has(path) && isSameFile(current.get(path), written.get(path)))
      : untouchedSince(copy, current, staged),
  );
  const removed = differing.filter((path) => !wanted.has(path) && replaceable.has(path));
  const gone = new Set(removed);
  const hasRoom = (path: string): boolean =>
    replaceable.has(path) || filesInTheWay(project, path).every((other) => gone.has(other));
  const newer = new Set(differing.filter((path) => !hasRoom(path)));
  const pending = new Set(differing);
  const files = new Map([...wanted].filter(([path]) => pending.has(path) && !newer.has(path)));
  replaceFiles(copy.repository, project, copy.id, { files, folders: under(WORKING, whole.folders) }, removed);

  const index: Files = staged.size > 0 ? listEntries(copy.repository) : new Map();
  const aside = [...whole.files].filter(([path, { object }]) =>
    path.startsWith(WORKING)
      ? newer.has(path.slice(WORKING.length))
      : index.get(path.slice(STAGED.length))?.object !== object,
  );
  return {
    restored: [...files.keys()],
    removed,
    newer: [...newer],
    setAside: setAside(localDir, copy, { ...whole, files: new Map(aside) }),
  };
}

function restoreStashes(repository: GitRepository, { stashes }: Copy): string[] {
  const present = new Set(listStashes(repository).map(({ commit }) => commit));
  const lost = stashes.filter(({ commit }) => !present.has(commit));
  for (const { name, commit } of lost.toReversed()) repository.run(['stash', 'store', `--message=${name}`, commit]);
  return lost.map(({ name }) => name);
}

/** A branch whose name is in use again comes back under another. */
function restoreBranches(repository: GitRepository, { id, branches }: Copy): string[] {
  const present = listBranches(repository);
  return branches.flatMap(({ name, commit }) => {
    const names = [name, `${name}-rescued-${id}`];
    if (present.some((branch) => names.includes(branch.name) && branch.commit === commit)) return [];
    const free = names.find((each) => !present.some((branch) => `${branch.name}/`.startsWith(`${each}/`)));
    if (free) repository.run(['update-ref', `refs/heads/${free}`, commit, '']);
    return free ?? [];
  });
}

/** Puts back what a copy holds. Nothing newer is overwritten, and the index is left alone. */
export function restoreCopy({ localDir }: Workspace, copy: Copy): Restoration {
  const repository = new GitRepository(copy.folder);
  return {
    id: copy.id,
    folder: copy.folder,
    ...restoreFiles(localDir, copy),
    stashes: restoreStashes(repository, copy),
    branches: restoreBranches(repository, copy),
  };
}
