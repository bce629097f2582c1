import { spawnSync } from 'node:child_process';
import { constants, cpSync, existsSync, mkdirSync, mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, dirname, join } from 'node:path';
import picomatch from 'picomatch';
import { InputError } from '../problems.js';
import type { Settings } from '../recovery/files/settings.js';
import { git } from '../storage/git.js';
import { runProcess } from './process.js';
import { changesBetween, gitText, ignoredPaths, lineageOf, viewOf, withChanges } from './trees.js';

const PACKAGES = 'node_modules';
const COPIED_WITH_NO_SETUP = [`**/${PACKAGES}`];

export interface Site {
  project: string;
  /** Where in the project the user is, and so where the agent and the check run. */
  subfolder: string;
  /** The run's id, which marks its worktrees. */
  id: string;
  /** The policy's files, from the project. A check or an agent in a worktree that runs Tiergate must find them. */
  policyFiles: string[];
  settings: Pick<Settings, 'setup' | 'copy' | 'timeouts'>;
}

export interface Worktree {
  root: string;
  cwd: string;
  /**
   * The tree that the worktree started from, with what has been changed since it was made ready. Ignored files that
   * were made since then are no part of it, and are removed, so that the check cannot pass on them.
   */
  result(): string;
}

function prefixOf({ id }: Site): string {
  return `tiergate-${id}-`;
}

/** A test of whether a path is one of these, or lies in one. */
function within(paths: readonly string[]): (path: string) => boolean {
  const known = new Set(paths);
  return (path) => lineageOf(path).some((part) => known.has(part));
}

/**
 * Copies, never links: a link would let an attempt change the user's own files, or test them in place of its own.
 * Returns the paths.
 */
function copyIgnored({ project, settings, policyFiles }: Site, root: string): string[] {
  const patterns = [...(settings.setup ? [] : COPIED_WITH_NO_SETUP), ...(settings.copy ?? [])].map((each) =>
    each.replace(/^\.\/|\/$/g, ''),
  );
  const isWanted = picomatch(patterns, { dot: true });
  const ignored = ignoredPaths(project);
  const named = [...patterns, ...policyFiles].filter(within(ignored)).filter((path) => existsSync(join(project, path)));
  const paths = [...new Set([...ignored.filter((each) => isWanted(each)), ...named])];
  for (const path of paths) {
    cpSync(realpathSync(join(project, path)), join(root, path), {
      recursive: true,
      verbatimSymlinks: true,
      mode: constants.COPYFILE_FICLONE,
    });
  }
  return paths;
}

/** Says what went wrong, if anything did. */
async function runSetup({ settings: { setup, timeouts } }: Site, root: string): Promise<string | undefined> {
  if (!setup) return undefined;
  const { code, endedBy, output } = await runProcess({ command: setup, cwd: root, timeoutSeconds: timeouts.setup });
  if (code === 0 && !endedBy) return undefined;
  const how = endedBy ? `took more than ${timeouts.setup} s` : `exited with ${code}`;
  return `the setup command ${how} in a fresh worktree:\n${output.slice(-2000)}`;
}

function watchChanges(project: string, root: string, tree: string, copied: readonly string[]): Worktree['result'] {
  const { snapshot, ignored } = viewOf(root, `${root}.index`);
  const [ready, readyIgnored] = [snapshot(), ignored()];
  const [isCopy, wasThere] = [within(copied), within(readyIgnored)];
  return () => {
    // An attempt that drops a line of .gitignore must not carry the user's secrets into a patch and a review.
    const changes = changesBetween(project, ready, snapshot()).filter(({ path }) => !isCopy(path));
    const made = ignored().filter((path) => !wasThere(path));
    // Packages stay, as the manifest that names them is in the result.
    const kept = new Set([...readyIgnored, ...made.filter((path) => basename(path) === PACKAGES)].flatMap(lineageOf));
    for (const path of made) if (!kept.has(path)) removeAll(join(root, path));
    return changes.length === 0 ? tree : withChanges(project, tree, changes);
  };
}

/** A worktree whose HEAD is `seed` and whose files are `tree`, so that `git diff HEAD` shows the work so far. */
export async function openWorktree(site: Site, seed: string, tree: string): Promise<Worktree> {
  const { project } = site;
  // Outside the project, where the user's watchers and test runners cannot find it.
  const root = join(realpathSync(mkdtempSync(join(tmpdir(), prefixOf(site)))), basename(project));
  const checkOut = (files: string): void => void git(root, ['read-tree', '--reset', '-u', files]);
  git(project, ['worktree', 'add', '--quiet', '--detach', '--no-checkout', root, seed]);
  checkOut(tree);
  const copied = copyIgnored(site, root);
  let cause = await runSetup(site, root);
  if (cause && tree !== seed) {
    // A failed attempt may have broken the setup too, and that is for the next one to repair.
    checkOut(seed);
    cause = await runSetup(site, root);
    checkOut(tree);
  }
  if (cause) throw new InputError({ cause });
  const cwd = join(root, site.subfolder);
  mkdirSync(cwd, { recursive: true });
  return { root, cwd, result: watchChanges(project, root, tree, copied) };
}

function removeAll(path: string): void {
  const remove = (): void => rmSync(path, { recursive: true, force: true, maxRetries: 5 });
  try {
    remove();
  } catch {
    // Some tools, such as Go, leave folders that are read-only.
    spawnSync('chmod', ['-R', 'u+rwX', path]);
    remove();
  }
}

/** Removes this run's worktrees, also those that a killed process left. */
export function removeWorktrees(site: Site): void {
  for (const [, root = ''] of gitText(site.project, ['worktree', 'list', '--porcelain']).matchAll(
    /^worktree (.+)$/gm,
  )) {
    if (!basename(dirname(root)).startsWith(prefixOf(site))) continue;
    removeAll(dirname(root));
    git(site.project, ['worktree', 'remove', '--force', '--force', root]);
  }
}
