import { randomUUID } from 'node:crypto';
import { copyFileSync, rmSync, statSync, utimesSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { type GitOptions, git } from '../storage/git.js';

// Every state of the files is a git tree. They are made on spare indexes, so the user's index is never touched.

export interface Change {
  path: string;
  /** As `git update-index --index-info` takes them; mode 000000 is a deletion. */
  mode: string;
  object: string;
}

const IDENTITY = { NAME: 'tiergate', EMAIL: 'tiergate@localhost' };

export function gitText(cwd: string, args: readonly string[], options?: GitOptions): string {
  return git(cwd, args, options).toString().trimEnd();
}

function treeFromIndex(folder: string, fill: (index: string, env: NodeJS.ProcessEnv) => void): string {
  const index = join(tmpdir(), `tiergate-index-${randomUUID()}`);
  const env = { ...process.env, GIT_INDEX_FILE: index };
  try {
    fill(index, env);
    return gitText(folder, ['write-tree'], { env });
  } finally {
    rmSync(index, { force: true });
  }
}

/** The folder's files as they are now, committed or not, without those that git ignores. */
export function snapshot(folder: string): string {
  return treeFromIndex(folder, (index, env) => {
    const own = resolve(folder, gitText(folder, ['rev-parse', '--git-path', 'index']));
    const stats = statSync(own, { throwIfNoEntry: false });
    if (stats) {
      // Starting from a copy spares reading every file. Git tells fresh edits by the index's time, so that is kept.
      copyFileSync(own, index);
      utimesSync(index, stats.atime, Math.floor(stats.mtimeMs / 1000));
    }
    git(folder, ['add', '--all'], { env });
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
  return [...listing.matchAll(/:\d+ (\d+) \w+ (\w+) \w\0([^\0]+)\0/g)].map(([, mode = '', object = '', path = '']) => ({
    path,
    mode,
    object,
  }));
}

export function withChanges(project: string, base: string, changes: readonly Change[]): string {
  return treeFromIndex(project, (_, env) => {
    git(project, ['read-tree', base], { env });
    const input = changes.map(({ mode, object, path }) => `${mode} ${object}\t${path}\0`).join('');
    git(project, ['update-index', '-z', '--index-info'], { env, input });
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
