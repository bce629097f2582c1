import { renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { foldersOf } from '../storage/exact/names.js';
import { GitRepository, withTemporaryFolder } from '../storage/exact/repository.js';
import {
  commitSnapshot,
  type FileSnapshot,
  isSameFile,
  listEntries,
  loadSnapshotAt,
  SUBMODULE,
  takeSnapshot,
} from '../storage/exact/snapshot.js';

/**
 * Git sets these for a hook, an alias or `rebase --exec`. Left set, they would point every git command in a worktree,
 * the agent's too, at the user's own repository.
 */
export function forgetOuterGit(): void {
  for (const name of ['DIR', 'COMMON_DIR', 'WORK_TREE', 'INDEX_FILE', 'OBJECT_DIRECTORY', 'PREFIX'])
    delete process.env[`GIT_${name}`];
}

interface Loaded {
  commit: string;
  snapshot: FileSnapshot;
}

export function differingPaths(from: FileSnapshot, to: FileSnapshot): string[] {
  const paths = new Set([...from.files.keys(), ...to.files.keys()]);
  return [...paths].filter((path) => !isSameFile(from.files.get(path), to.files.get(path))).sort();
}

/** The snapshot's files at these paths, and the paths at which it has none. */
function partOf({ files, folders }: FileSnapshot, paths: readonly string[]): { part: FileSnapshot; absent: string[] } {
  const wanted = new Set(paths);
  const part = { files: new Map([...files].filter(([path]) => wanted.has(path))), folders };
  return { part, absent: paths.filter((path) => !files.has(path)) };
}

/**
 * The states of a run's files, each an exact snapshot. They are kept beside its checkpoints, in a repository that
 * borrows the user's objects, so that large and decrypted files never enter the user's own.
 */
export class Trees {
  readonly user: GitRepository;
  private opened?: GitRepository;
  private readonly loaded = new Map<string, Loaded>();

  constructor(
    project: string,
    private readonly folder: string,
    private readonly runId: string,
  ) {
    this.user = new GitRepository(project);
  }

  get store(): GitRepository {
    this.opened ??= GitRepository.borrowing(this.folder, this.user);
    return this.opened;
  }

  /** The user's files as they are now, committed or not, without those that git ignores. */
  seed(): string {
    const { user } = this;
    const head = user.head();
    this.loaded.clear();
    // The ref keeps what is borrowed from git's garbage collection for as long as the run may be resumed.
    if (head) user.run(['update-ref', `refs/tiergate/${this.runId}/${head}`, head]);
    const untracked = user.records(['ls-files', '-z', '--others', '--exclude-standard']);
    return this.commitFolder(user.folder, listEntries(user), untracked);
  }

  /** `base`, with these paths as `changed` has them. */
  withChanges(base: string, changed: FileSnapshot, paths: readonly string[]): string {
    const [old, { part, absent }] = [this.load(base), partOf(changed, paths)];
    const files = new Map([...old.files, ...part.files]);
    for (const path of absent) files.delete(path);
    return this.commit({ files, folders: new Map([...changed.folders, ...old.folders]) }, 'A result');
  }

  load(tree: string): FileSnapshot {
    return this.open(tree).snapshot;
  }

  commitOf(tree: string): string {
    return this.open(tree).commit;
  }

  changedPaths(from: string, to: string): string[] {
    return from === to ? [] : differingPaths(this.load(from), this.load(to));
  }

  /** The change as text to read. */
  diffBetween(from: string, to: string): string {
    return this.store.run(['diff-tree', '-p', this.commitOf(from), this.commitOf(to)]).toString();
  }

  /** Writes a patch that `git apply` can use. It may be too large to hold in memory, and may hold private files. */
  writePatch(from: string, to: string, file: string): void {
    const draft = join(this.folder, 'patch');
    writeFileSync(draft, '', { mode: 0o600 });
    this.store.run(['diff-tree', '-p', '--binary', `--output=${draft}`, this.commitOf(from), this.commitOf(to)]);
    renameSync(draft, file);
  }

  /** Deletes every state. The store goes first, as it borrows from what the refs keep. */
  drop(): void {
    rmSync(this.folder, { recursive: true, force: true });
    this.opened = undefined;
    this.user.deleteRefs(this.user.lines(['for-each-ref', '--format=%(refname)', `refs/tiergate/${this.runId}/`]));
  }

  private open(tree: string): Loaded {
    let loaded = this.loaded.get(tree);
    if (!loaded) {
      const snapshot = loadSnapshotAt(this.store, tree);
      loaded = snapshot ? { commit: tree, snapshot } : this.open(this.convert(tree));
      this.loaded.set(tree, loaded);
    }
    return loaded;
  }

  /** A checkpoint of release 0.1.0 names plain git trees, which hold the files as git's filters left them. */
  private convert(tree: string): string {
    return withTemporaryFolder((spare) => {
      const env = { GIT_INDEX_FILE: join(spare, 'index') };
      this.user.run(['read-tree', tree], { env });
      this.user.run(['checkout-index', '--all', `--prefix=${spare}/files/`], { env });
      return this.commitFolder(join(spare, 'files'), listEntries(this.user, tree), []);
    });
  }

  private commitFolder(root: string, tracked: FileSnapshot['files'], untracked: readonly string[]): string {
    // Git lists a nested repository with a slash at its end.
    const paths = [...tracked.keys(), ...untracked.filter((path) => !path.endsWith('/'))];
    const snapshot = takeSnapshot(this.store, root, paths);
    for (const [path, entry] of tracked) if (entry.mode === SUBMODULE) snapshot.files.set(path, entry);
    return this.commit(snapshot, 'The files before the task', this.user.head());
  }

  private commit({ files, folders }: FileSnapshot, subject: string, parent?: string): string {
    const inUse = new Set([...files.keys()].flatMap(foldersOf));
    const snapshot = { files, folders: new Map([...folders].filter(([path]) => inUse.has(path))) };
    return commitSnapshot(this.store, snapshot, { subject, parents: parent ? [parent] : [] });
  }
}
