import { type Stats, statSync, writeFileSync } from 'node:fs';
import { WITHOUT_BUILD_OUTPUT } from '../storage/build-output.js';
import { GitRepository } from '../storage/exact/repository.js';
import {
  type FileSnapshot,
  isRegular,
  type StoredFile,
  statFiles,
  submodulesIn,
  takeSnapshot,
  usualMode,
} from '../storage/exact/snapshot.js';
import { listFolder } from '../storage/folder.js';
import { isAmong } from './extras.js';
import type { WorktreeSite } from './job.js';
import { leadIntoProject } from './links.js';
import { differingPaths } from './trees.js';
import type { Worktree } from './worktree.js';

/** Running git or the tests rewrites these, which is nothing to report. */
const CACHE = /(?:^|\/)(?:node_modules\/\.[^/]+|\.git|\.tiergate|__pycache__|\.[^/]*cache)\//;
const MOST_LEFT_OUT = 10;

export interface WorktreeChanges {
  tree: string;
  /** Some of what the agent changed in vain: ignored files, and files of other repositories. */
  leftOut: string[];
}

type Lister = (...options: string[]) => string[];

/** Lists a worktree's files by the user's ignore rules and with no index, so the agent's use of git changes nothing. */
function listerOf({ trees }: WorktreeSite, root: string): Lister {
  const GIT_DIR = trees.user.lastingFact('--git-dir');
  const view = new GitRepository(root, { GIT_DIR, GIT_WORK_TREE: root, GIT_INDEX_FILE: `${root}.no-index` });
  return (...options) => view.records(['ls-files', '-z', '--others', ...options]);
}

/** Git and many editors write a file anew with the usual permissions. That must not open a private file to others. */
function keepPermissions(before: Map<string, Stats>, after: Map<string, Stats>, { files }: FileSnapshot): void {
  for (const [path, file] of files) {
    const [old, now] = [before.get(path), after.get(path)];
    if (!old?.isFile() || !isRegular(file.mode) || file.mode !== usualMode(file.mode)) continue;
    if (old.ino === now?.ino && old.birthtimeMs === now.birthtimeMs) continue;
    const runnable = file.mode & 0o100 ? old.mode & 0o111 || (old.mode & 0o444) >> 2 : 0;
    file.mode = (old.mode & ~0o111) | runnable;
  }
}

/** The time by the file system's own clock, which is coarser than the process's. */
function diskTime(root: string): number {
  writeFileSync(`${root}.clock`, 'now');
  return statSync(`${root}.clock`).ctimeMs;
}

/** A snapshot that reads only the files whose object `known` does not give, and stores none. */
function rehash(
  { trees }: WorktreeSite,
  root: string,
  { found, folders }: ReturnType<typeof statFiles>,
  known: (path: string, stats: Stats) => StoredFile | undefined,
): FileSnapshot {
  const [files, unknown]: [FileSnapshot['files'], string[]] = [new Map(), []];
  for (const [path, stats] of found) {
    const object = stats.isFile() ? known(path, stats)?.object : undefined;
    if (object) files.set(path, { mode: stats.mode, object });
    else unknown.push(path);
  }
  for (const [path, file] of takeSnapshot(trees.store, root, unknown, { store: false }).files) files.set(path, file);
  return { files, folders };
}

/** Watches what can be no part of a result. The returned function is given the result's files, and names the rest. */
function watchLeftOut(
  root: string,
  list: Lister,
  given: Set<string>,
  submodules: string[],
  isForeign: (path: string) => boolean,
): (own: Set<string>) => string[] {
  const times = (): Map<string, number> => {
    const paths = [...given, ...submodules.flatMap((path) => listFolder(root, path, { followLinks: false }))];
    const { found } = statFiles(
      root,
      paths.filter((path) => !CACHE.test(path)),
    );
    return new Map([...found].map(([path, { ctimeMs }]) => [path, ctimeMs]));
  };
  const [before, present] = [times(), new Set(list(...WITHOUT_BUILD_OUTPUT))];
  return (own) => {
    const after = times();
    const made = list(...WITHOUT_BUILD_OUTPUT).filter((path) => !present.has(path) && !own.has(path));
    const touched = [...before.keys(), ...after.keys()].filter((path) => before.get(path) !== after.get(path));
    // A new package is build output too, but it is the likeliest reason for a check to pass only for the agent.
    const installed = list('--exclude-standard', '--ignored').filter(
      (path) => isForeign(path) && !given.has(path) && !CACHE.test(path),
    );
    return [...new Set([...made, ...touched, ...installed])].slice(0, MOST_LEFT_OUT);
  };
}

/** Notes how a worktree is now. The returned function gives its tree with what has been changed since. */
export function watchChanges(site: WorktreeSite, { root, tree, copied }: Worktree): () => WorktreeChanges {
  const { project, trees } = site;
  const list = listerOf(site, root);
  const base = trees.load(tree).files;
  const submodules = submodulesIn(base);
  const isForeign = isAmong([...copied, ...submodules]);
  // An attempt that drops a line of .gitignore must not carry the user's secrets into a patch and a review.
  const given = new Set(list('--exclude-standard', '--ignored').filter((path) => !base.has(path)));
  const ownPaths = (): string[] =>
    list('--exclude-standard').filter((path) => !path.endsWith('/') && !given.has(path) && !isForeign(path));
  const atStart = statFiles(root, [...base.keys(), ...ownPaths()]);
  const readyStats = atStart.found;
  const ready = rehash(site, root, atStart, (path) => (site.settings.setup ? undefined : base.get(path)));
  const leftOutOf = watchLeftOut(root, list, given, submodules, isForeign);
  const startedAt = diskTime(root);
  // No program can set a ctime back. But a write in the same tick as the one before it would leave it as it is.
  const untouched = (path: string, { ino, ctimeMs }: Stats): StoredFile | undefined => {
    const old = readyStats.get(path);
    return old?.ino === ino && old.ctimeMs === ctimeMs && ctimeMs < startedAt ? ready.files.get(path) : undefined;
  };
  return () => {
    const own = new Set([...base.keys(), ...readyStats.keys(), ...ownPaths()]);
    const atEnd = statFiles(root, own);
    const { found } = atEnd;
    for (const [path, stats] of found)
      if (stats.isSymbolicLink() && stats.ctimeMs !== readyStats.get(path)?.ctimeMs)
        leadIntoProject(project, root, path);
    const now = rehash(site, root, atEnd, untouched);
    keepPermissions(readyStats, found, now);
    const paths = differingPaths(ready, now);
    // Only what changed is stored, which leaves out all that the setup made.
    takeSnapshot(trees.store, root, paths);
    return { tree: paths.length === 0 ? tree : trees.withChanges(tree, now, paths), leftOut: leftOutOf(own) };
  };
}
