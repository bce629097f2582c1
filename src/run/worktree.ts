import { constants, cpSync, existsSync, mkdirSync, mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, dirname, join } from 'node:path';
import picomatch from 'picomatch';
import { InputError } from '../problems.js';
import type { Settings } from '../recovery/files/settings.js';
import { git } from '../storage/git.js';
import { runProcess } from './process.js';
import { changesBetween, gitText, snapshot, withChanges } from './trees.js';

const COPIED_WITH_NO_SETUP = ['**/node_modules'];

export interface Site {
  project: string;
  /** Where in the project the user is, and so where the agent and the check run. */
  subfolder: string;
  /** The run's id, which marks its worktrees. */
  id: string;
  settings: Pick<Settings, 'setup' | 'copy' | 'timeouts'>;
}

export interface Worktree {
  root: string;
  cwd: string;
  /** The tree that the worktree started from, with what has been changed since it was made ready. */
  result(): string;
}

function prefixOf({ id }: Site): string {
  return `tiergate-${id}-`;
}

/** The files and folders that git ignores in the user's project. */
export function ignoredPaths(project: string): string[] {
  const listing = gitText(project, ['ls-files', '-z', '--others', '--ignored', '--exclude-standard', '--directory']);
  return listing.split('\0').flatMap((path) => (path ? [path.replace(/\/$/, '')] : []));
}

/** Copies, never links: a link would let an attempt change the user's own files, or test them in place of its own. */
function copyIgnored({ project, settings }: Site, root: string): void {
  const patterns = [...(settings.setup ? [] : COPIED_WITH_NO_SETUP), ...(settings.copy ?? [])].map((each) =>
    each.replace(/^\.\/|\/$/g, ''),
  );
  if (patterns.length === 0) return;
  const isWanted = picomatch(patterns, { dot: true });
  const ignored = ignoredPaths(project);
  const insideIgnored = patterns.filter(
    (path) => ignored.some((each) => path.startsWith(`${each}/`)) && existsSync(join(project, path)),
  );
  for (const path of [...ignored.filter((each) => isWanted(each)), ...insideIgnored]) {
    cpSync(realpathSync(join(project, path)), join(root, path), {
      recursive: true,
      verbatimSymlinks: true,
      mode: constants.COPYFILE_FICLONE,
    });
  }
}

async function runSetup({ settings: { setup, timeouts } }: Site, root: string): Promise<void> {
  if (!setup) return;
  const { code, endedBy, output } = await runProcess({ command: setup, cwd: root, timeoutSeconds: timeouts.setup });
  if (code === 0) return;
  const how = endedBy ? `took more than ${timeouts.setup} s` : `exited with ${code}`;
  throw new InputError({ cause: `the setup command ${how} in a fresh worktree:\n${output.slice(-2000)}` });
}

/** A worktree whose HEAD is `seed` and whose files are `tree`, so that `git diff HEAD` shows the work so far. */
export async function openWorktree(site: Site, seed: string, tree: string): Promise<Worktree> {
  const { project } = site;
  // Outside the project, where the user's watchers and test runners cannot find it.
  const root = join(realpathSync(mkdtempSync(join(tmpdir(), prefixOf(site)))), basename(project));
  git(project, ['worktree', 'add', '--quiet', '--detach', '--no-checkout', root, seed]);
  git(root, ['read-tree', '--reset', '-u', tree]);
  copyIgnored(site, root);
  await runSetup(site, root);
  const cwd = join(root, site.subfolder);
  mkdirSync(cwd, { recursive: true });
  const ready = snapshot(root);
  return { root, cwd, result: () => withChanges(project, tree, changesBetween(project, ready, snapshot(root))) };
}

/** Removes this run's worktrees, also those that a killed process left. */
export function removeWorktrees(site: Site): void {
  for (const [, root = ''] of gitText(site.project, ['worktree', 'list', '--porcelain']).matchAll(
    /^worktree (.+)$/gm,
  )) {
    if (!basename(dirname(root)).startsWith(prefixOf(site))) continue;
    rmSync(dirname(root), { recursive: true, force: true, maxRetries: 5 });
    git(site.project, ['worktree', 'remove', '--force', '--force', root]);
  }
}
