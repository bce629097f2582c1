import {
  constants,
  copyFileSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readlinkSync,
  rmSync,
  statSync,
  symlinkSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import picomatch from 'picomatch';
import { foldersOf } from '../storage/exact/names.js';
import type { GitRepository } from '../storage/exact/repository.js';
import { listEntries, statFiles, submodulesIn } from '../storage/exact/snapshot.js';
import type { WorktreeSite } from './job.js';
import { leadIntoCopy } from './links.js';

// Ignored files, submodules and nested repositories are no part of a snapshot, yet a check may need them.

const COPIED_WITH_NO_SETUP = ['**/node_modules'];

/** A test of whether a path is one of these, or lies in one. */
export function isAmong(paths: readonly string[]): (path: string) => boolean {
  const known = new Set(paths);
  return (path) => known.has(path) || foldersOf(path).some((folder) => known.has(folder));
}

/** The ignored files and folders and the untracked repositories in the user's project. */
export function extraPaths(user: GitRepository): string[] {
  const others = ['ls-files', '-z', '--others', '--exclude-standard'];
  const nested = user.records(others).filter((path) => path.endsWith('/'));
  return [...user.records([...others, '--ignored', '--directory']), ...nested].map((path) => path.replace(/\/$/, ''));
}

/** Copies and never links, as a link would let an attempt change the user's own files. */
function copyInto(project: string, root: string, path: string): void {
  const [from, to] = [join(project, path), join(root, path)];
  const stats = statSync(from);
  mkdirSync(stats.isDirectory() ? to : dirname(to), { recursive: true });
  if (stats.isFile()) copyFileSync(from, to, constants.COPYFILE_FICLONE);
  if (!stats.isDirectory()) return;
  for (const entry of readdirSync(from, { withFileTypes: true })) {
    const inner = `${path}/${entry.name}`;
    // A `.git` file points at a repository of the user's.
    if (entry.name === '.git' && !entry.isDirectory()) continue;
    if (entry.isFile()) copyFileSync(join(project, inner), join(root, inner), constants.COPYFILE_FICLONE);
    else if (entry.isDirectory()) copyInto(project, root, inner);
    else if (entry.isSymbolicLink()) {
      rmSync(join(root, inner), { force: true });
      symlinkSync(readlinkSync(join(project, inner)), join(root, inner));
      leadIntoCopy(project, root, inner);
    }
  }
}

/** Copies those of them that the settings ask for into a worktree, and returns their paths. */
export function copyExtras({ project, trees, settings, policyFiles }: WorktreeSite, root: string): string[] {
  const patterns = [...(settings.setup ? [] : COPIED_WITH_NO_SETUP), ...(settings.copy ?? [])].map((each) =>
    each.replace(/^\.\/|\/$/g, ''),
  );
  const isWanted = picomatch(patterns, { dot: true });
  const submodules = submodulesIn(listEntries(trees.user));
  const extras = [...extraPaths(trees.user), ...submodules];
  const wanted = [
    ...extras.filter((each) => isWanted(each)),
    ...[...patterns, ...policyFiles].filter(isAmong(extras)),
    ...(settings.setup ? [] : submodules),
  ];
  const named = new Set(wanted.filter((path) => existsSync(join(project, path))));
  // A result may have put a file or a link where the copy would go.
  const isFree = (path: string): boolean => statFiles(root, [...foldersOf(path), path]).found.size === 0;
  const paths = [...named].filter((path) => !foldersOf(path).some((folder) => named.has(folder)) && isFree(path));
  for (const path of paths) copyInto(project, root, path);
  return paths;
}
