import type { Stats } from 'node:fs';
import { GitRepository } from '../storage/exact/repository.js';
import {
  type FileSnapshot,
  isRegular,
  SUBMODULE,
  statFiles,
  takeSnapshot,
  usualMode,
} from '../storage/exact/snapshot.js';
import { listFolder } from '../storage/folder.js';
import { isAmong } from './extras.js';
import type { WorktreeSite } from './job.js';
import { leadIntoProject } from './links.js';
import { differingPaths } from './trees.js';
import type { Worktree } from './worktree.js';

/** Running the tests rewrites these, which is nothing to report. */
const CACHE = /(?:^|\/)(?:node_modules\/\.[^/]+|\.git|__pycache__|\.[^/]*cache)\//;
const MOST_LEFT_OUT = 10;

export interface WorktreeChanges {
  tree: string;
  /** Some of what the agent changed in vain: ignored files that it was given, and files of other repositories. */
  leftOut: string[];
}

/** Lists a worktree's files by the user's ignore rules and with no index, so the agent's use of git changes nothing. */
function listerOf({ trees }: WorktreeSite, root: string): (...options: string[]) => string[] {
  const GIT_DIR = trees.user.text(['rev-parse', '--absolute-git-dir']);
  const view = new GitRepository(root, { GIT_DIR, GIT_WORK_TREE: root, GIT_INDEX_FILE: `${root}.no-index` });
  return (...options) => view.records(['ls-files', '-z', '--others', '--exclude-standard', ...options]);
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

/** Notes how a worktree is now. The returned function gives its tree with what has been changed since. */
export function watchChanges(site: WorktreeSite, { root, tree, copied }: Worktree): () => WorktreeChanges {
  const { project, trees } = site;
  const list = listerOf(site, root);
  const base = trees.load(tree).files;
  const submodules = [...base].flatMap(([path, { mode }]) => (mode === SUBMODULE ? path : []));
  const isForeign = isAmong([...copied, ...submodules]);
  const given = new Set(list('--ignored').filter((path) => !base.has(path)));
  const look = (): { own: string[]; nested: string[] } => {
    const listed = list().filter((path) => !isForeign(path));
    // An attempt that drops a line of .gitignore must not carry the user's secrets into a patch and a review.
    const own = listed.filter((path) => !path.endsWith('/') && !given.has(path));
    return { own, nested: listed.filter((path) => path.endsWith('/')) };
  };
  const stamps = (): Map<string, number> => {
    const paths = [...given, ...submodules.flatMap((path) => listFolder(root, path, { followLinks: false }))];
    return new Map(
      [
        ...statFiles(
          root,
          paths.filter((path) => !CACHE.test(path)),
        ).found,
      ].map(([path, { ctimeMs }]) => [path, ctimeMs]),
    );
  };

  const first = look();
  const known = [...base.keys(), ...first.own];
  const [ready, readyStats, readyStamps] = [
    takeSnapshot(trees.store, root, known, { store: false }),
    statFiles(root, known).found,
    stamps(),
  ];
  return () => {
    const { own, nested } = look();
    const { found } = statFiles(root, new Set([...known, ...own]));
    for (const [path, stats] of found)
      if (stats.isSymbolicLink() && stats.ctimeMs !== readyStats.get(path)?.ctimeMs)
        leadIntoProject(project, root, path);
    const now = takeSnapshot(trees.store, root, found.keys(), { store: false });
    keepPermissions(readyStats, found, now);
    const paths = differingPaths(ready, now);
    takeSnapshot(trees.store, root, paths);
    const nowStamps = stamps();
    const touched = [...new Set([...readyStamps.keys(), ...nowStamps.keys()])].filter(
      (path) => readyStamps.get(path) !== nowStamps.get(path),
    );
    return {
      tree: paths.length === 0 ? tree : trees.withChanges(tree, now, paths),
      leftOut: [...nested.filter((path) => !first.nested.includes(path)), ...touched].slice(0, MOST_LEFT_OUT),
    };
  };
}
