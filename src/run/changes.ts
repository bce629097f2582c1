import type { Stats } from 'node:fs';
import { WITHOUT_BUILD_OUTPUT } from '../storage/build-output.js';
import { GitRepository } from '../storage/exact/repository.js';
import {
  type FileSnapshot,
  isRegular,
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
  const GIT_DIR = trees.user.text(['rev-parse', '--absolute-git-dir']);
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

/** Watches what can be no part of a result. The returned function is given the result's files, and names the rest. */
function watchLeftOut(
  root: string,
  list: Lister,
  given: Set<string>,
  submodules: string[],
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
    return [...new Set([...made, ...touched])].slice(0, MOST_LEFT_OUT);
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
  const readyStats = statFiles(root, [...base.keys(), ...ownPaths()]).found;
  const ready = takeSnapshot(trees.store, root, readyStats.keys(), { store: false });
  const leftOutOf = watchLeftOut(root, list, given, submodules);
  return () => {
    const own = new Set([...base.keys(), ...readyStats.keys(), ...ownPaths()]);
    const { found } = statFiles(root, own);
    for (const [path, stats] of found)
      if (stats.isSymbolicLink() && stats.ctimeMs !== readyStats.get(path)?.ctimeMs)
        leadIntoProject(project, root, path);
    const now = takeSnapshot(trees.store, root, found.keys(), { store: false });
    keepPermissions(readyStats, found, now);
    const paths = differingPaths(ready, now);
    // Only what changed is stored, which leaves out all that the setup made.
    takeSnapshot(trees.store, root, paths);
    return { tree: paths.length === 0 ? tree : trees.withChanges(tree, now, paths), leftOut: leftOutOf(own) };
  };
}
