import { randomUUID } from 'node:crypto';
import { copyFileSync, existsSync, rmSync, statSync, utimesSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { type GitOptions, git } from '../storage/git.js';

// Every state of the files is a git tree. They are made on spare indexes, so the user's index is never touched.

export interface Change {
  path: string;
  /** As `git update-index --index-info` takes them; mode 000000 is a deletion. */
  mode: string;
  oldMode: string;
  object: string;
}

const IDENTITY = { NAME: 'tiergate', EMAIL: 'tiergate@localhost' };

export function gitText(cwd: string, args: readonly string[], options?: GitOptions): string {
  return git(cwd, args, options).toString().trimEnd();
}

/**
 * Git sets these for a hook, an alias or `rebase --exec`. Left set, they would point every git command in a worktree,
 * the agent's too, at the user's own index.
 */
export function forgetOuterGit(): void {
  for (const name of ['DIR', 'COMMON_DIR', 'WORK_TREE', 'INDEX_FILE', 'PREFIX']) delete process.env[`GIT_${name}`];
}

/** Runs git on a spare index. `paths` go to its stdin. */
type IndexGit = (args: string[], paths?: readonly string[]) => string;

function gitOn(folder: string, env: NodeJS.ProcessEnv): IndexGit {
  return (args, paths = []) =>
    gitText(folder, args, { env: { ...process.env, ...env }, input: paths.map((path) => `${path}\0`).join('') });
}

function withSpareIndex<Value>(folder: string, work: (spare: IndexGit, index: string) => Value): Value {
  const index = join(tmpdir(), `tiergate-index-${randomUUID()}`);
  try {
    return work(gitOn(folder, { GIT_INDEX_FILE: index }), index);
  } finally {
    rmSync(index, { force: true });
  }
}

function gitDirOf(folder: string): string {
  return gitText(folder, ['rev-parse', '--absolute-git-dir']);
}

/** Starting from a copy spares reading every file. Git tells fresh edits by the index's time, so that is kept. */
function copyIndex(gitDir: string, copy: string): void {
  const stats = statSync(join(gitDir, 'index'), { throwIfNoEntry: false });
  if (!stats) return;
  copyFileSync(join(gitDir, 'index'), copy);
  utimesSync(copy, stats.atime, Math.floor(stats.mtimeMs / 1000));
}

function writeAll(spare: IndexGit): string {
  spare(['add', '--all', '--sparse']);
  return spare(['write-tree']);
}

/** The folder's files as they are now, committed or not, without those that git ignores. */
export function snapshot(folder: string): string {
  return withSpareIndex(folder, (spare, index) => {
    copyIndex(gitDirOf(folder), index);
    // These flags hide a file's edits from git, and people set them for just that. A sparse checkout's are not on disk.
    const flagged = [...spare(['ls-files', '-v', '-z']).matchAll(/(?:^|\0)[hsS] ([^\0]+)/g)]
      .map(([, path = '']) => path)
      .filter((path) => existsSync(join(folder, path)));
    for (const flag of flagged.length > 0 ? ['--no-assume-unchanged', '--no-skip-worktree'] : [])
      spare(['update-index', flag, '-z', '--stdin'], flagged);
    return writeAll(spare);
  });
}

function ignoredOn(run: IndexGit): string[] {
  const listing = run(['ls-files', '-z', '--others', '--ignored', '--exclude-standard', '--directory']);
  return listing.split('\0').flatMap((path) => (path ? [path.replace(/\/$/, '')] : []));
}

/** The files and folders that git ignores in the user's project. */
export function ignoredPaths(project: string): string[] {
  return ignoredOn(gitOn(project, {}));
}

/**
 * Looks at a worktree through an index of its own, kept in the file `index`, so that what an agent does with git
 * changes nothing: a file that it only stops tracking is not taken for deleted.
 */
export function viewOf(root: string, index: string): { snapshot(): string; ignored(): string[] } {
  const gitDir = gitDirOf(root);
  copyIndex(gitDir, index);
  const own = gitOn(root, { GIT_DIR: gitDir, GIT_WORK_TREE: root, GIT_INDEX_FILE: index });
  return { snapshot: () => writeAll(own), ignored: () => ignoredOn(own) };
}

/** `base`, with these paths read afresh from the disk, whether or not git ignores them. */
export function withFilesAsTheyAre(
  project: string,
  base: string,
  paths: readonly string[],
  isFile: (path: string) => boolean,
): string {
  return withSpareIndex(project, (spare) => {
    spare(['read-tree', base]);
    const gone = paths.filter((path) => !isFile(path));
    if (gone.length > 0) spare(['update-index', '--force-remove', '-z', '--stdin'], gone);
    spare(['update-index', '--add', '--replace', '-z', '--stdin'], paths.filter(isFile));
    return spare(['write-tree']);
  });
}

/** Writes these files of a tree under `folder`, as a checkout would: with the project's line endings and filters. */
export function exportFiles(project: string, tree: string, paths: readonly string[], folder: string): void {
  withSpareIndex(project, (spare) => {
    spare(['read-tree', tree]);
    spare(['checkout-index', `--prefix=${folder}/`, '-z', '--stdin'], paths);
  });
}

/** A commit of the user's files on top of their HEAD, on no branch. */
export function seedCommit(project: string): string {
  const head = gitText(project, ['rev-list', '--max-count=1', '--ignore-missing', 'HEAD', '--']);
  const env = { ...process.env };
  for (const [field, value] of Object.entries(IDENTITY))
    for (const role of ['AUTHOR', 'COMMITTER']) env[`GIT_${role}_${field}`] = value;
  const parent = head ? ['-p', head] : [];
  return gitText(
    project,
    ['commit-tree', '--no-gpg-sign', ...parent, '-m', 'The files before the task', snapshot(project)],
    { env },
  );
}

export function changesBetween(project: string, from: string, to: string): Change[] {
  const listing = git(project, ['diff-tree', '-r', '-z', '--no-renames', from, to]).toString();
  return [...listing.matchAll(/:(\d+) (\d+) \w+ (\w+) \w\0([^\0]+)\0/g)].map(
    ([, oldMode = '', mode = '', object = '', path = '']) => ({ path, mode, oldMode, object }),
  );
}

export function withChanges(project: string, base: string, changes: readonly Change[]): string {
  return withSpareIndex(project, (spare) => {
    spare(['read-tree', base]);
    const entries = changes.map(({ mode, object, path }) => `${mode} ${object}\t${path}`);
    spare(['update-index', '-z', '--index-info'], entries);
    return spare(['write-tree']);
  });
}

/** `binary` makes a patch that `git apply` can use; without it, one to read. */
export function patchBetween(project: string, from: string, to: string, { binary = true } = {}): Buffer {
  return git(project, ['diff-tree', '-p', ...(binary ? ['--binary'] : []), from, to]);
}

/** Keeps an object from git's garbage collection for as long as a task may be resumed. */
export function pin(project: string, owner: string, object: string): string {
  git(project, ['update-ref', `refs/tiergate/${owner}/${object}`, object]);
  return object;
}

export function unpinAll(project: string, owner: string): void {
  const input = git(project, ['for-each-ref', '--format=delete %(refname)', `refs/tiergate/${owner}/`]);
  if (input.length > 0) git(project, ['update-ref', '--stdin'], { input });
}

export function changedPaths(project: string, from: string, to: string): string[] {
  return changesBetween(project, from, to).map(({ path }) => path);
}

/** The folders that a path of git's lies in, outermost first, and then the path itself. */
export function lineageOf(path: string): string[] {
  return path.split('/').map((_, at, parts) => parts.slice(0, at + 1).join('/'));
}
