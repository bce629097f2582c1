import { spawnSync } from 'node:child_process';
import { chmodSync, mkdirSync, mkdtempSync, readdirSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { InputError } from '../problems.js';
import { joinRecords, onDisk } from '../storage/exact/names.js';
import { GitRepository } from '../storage/exact/repository.js';
import { LINK, usualMode } from '../storage/exact/snapshot.js';
import { copyExtras } from './extras.js';
import type { WorktreeSite } from './job.js';
import { leadIntoCopy } from './links.js';
import { giveOwnGit } from './own-git.js';
import { runProcess } from './process.js';

export interface Worktree {
  root: string;
  cwd: string;
  /** The files that it was given, and the paths that were copied besides. */
  tree: string;
  copied: string[];
  /** For an agent that works in it. */
  env: Record<string, string>;
  /** Set if the setup fails on `tree`. It has then been run on the user's own files instead. */
  setupFault?: string;
}

function prefixOf({ id }: WorktreeSite): string {
  return `tiergate-${id}-`;
}

/** Says what went wrong, if anything did. */
async function runSetup({ settings: { setup, timeouts } }: WorktreeSite, root: string): Promise<string | undefined> {
  if (!setup) return undefined;
  const { code, endedBy, output } = await runProcess({ command: setup, cwd: root, timeoutSeconds: timeouts.setup });
  if (code === 0 && !endedBy) return undefined;
  const how = endedBy ? `took more than ${timeouts.setup} s` : `exited with ${code}`;
  return `the setup command ${how} in a fresh worktree:\n${output.slice(-2000)}`;
}

/** Writes and stages the files of `tree`. The worktree's git converts nothing, so only permissions are left to set. */
function checkOut({ project, trees }: WorktreeSite, root: string, tree: string): void {
  const { files, folders } = trees.load(tree);
  const own = new GitRepository(root);
  own.run(['read-tree', '--reset', '-u', '--no-recurse-submodules', trees.commitOf(tree)]);
  const unusual = [...files].filter(([, { mode }]) => mode !== usualMode(mode));
  for (const [path, { mode }] of unusual) chmodSync(onDisk(root, path), mode & 0o7777);
  for (const [path, permissions] of folders) chmodSync(onDisk(root, path), permissions);
  const links = [...files].flatMap(([path, { mode }]) => (mode === LINK ? path : []));
  // The flag keeps `git stash` and `git checkout` from putting back a link to the user's own file.
  const turned = links.filter((path) => leadIntoCopy(project, root, path));
  if (turned.length > 0) own.run(['update-index', '--skip-worktree', '-z', '--stdin'], { input: joinRecords(turned) });
  if (unusual.length > 0) own.run(['update-index', '-q', '--refresh']);
}

/** A worktree whose HEAD is `seed` and whose files are `tree`, so that `git diff HEAD` shows the work so far. */
export async function openWorktree(site: WorktreeSite, seed: string, tree: string): Promise<Worktree> {
  // It lies outside the project, where the user's watchers and test runners cannot find it.
  const root = join(realpathSync(mkdtempSync(join(tmpdir(), prefixOf(site)))), basename(site.project));
  const env = giveOwnGit(site.trees, root, site.trees.commitOf(seed));
  checkOut(site, root, tree);
  const copied = copyExtras(site, root);
  const setupFault = await runSetup(site, root);
  if (setupFault) {
    // A failed attempt may have broken the setup too, and that is for the next one to repair.
    checkOut(site, root, seed);
    const cause = tree === seed ? setupFault : await runSetup(site, root);
    if (cause) throw new InputError({ cause });
    checkOut(site, root, tree);
  }
  const cwd = join(root, site.subfolder);
  mkdirSync(cwd, { recursive: true });
  return { root, cwd, tree, copied, env, setupFault };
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
export function removeWorktrees(site: WorktreeSite): void {
  for (const entry of readdirSync(tmpdir(), { withFileTypes: true }))
    if (entry.isDirectory() && entry.name.startsWith(prefixOf(site))) removeAll(join(tmpdir(), entry.name));
}

/** Gives `work` a fresh worktree, and removes it afterwards. A run has one at a time. */
export async function inWorktree<Value>(
  site: WorktreeSite,
  seed: string,
  tree: string,
  work: (worktree: Worktree) => Promise<Value>,
): Promise<Value> {
  try {
    return await work(await openWorktree(site, seed, tree));
  } finally {
    removeWorktrees(site);
  }
}
