import { existsSync, lstatSync, readFileSync, readlinkSync, realpathSync, statSync } from 'node:fs';
import { basename, dirname, join, relative, resolve } from 'node:path';
import { POLICY_FOLDERS } from '../../policy/layout.js';
import { within } from '../../storage/paths.js';
import type { Workspace } from '../../storage/workspace.js';
import type { Place } from '../events.js';

/** The files through which the hosts run the guard, in a project or in the home folder. */
const GUARD_FILES = new RegExp(
  `(?:^|/)(?:${[
    '\\.tiergate(?:/.*)?',
    '\\.claude(?:/settings(?:\\.local)?\\.json)?',
    '\\.codex(?:/hooks\\.json|/config\\.toml)?',
    'node_modules/tiergate/.*',
    '\\.pi(?:/extensions)?',
    '\\.(?:claude|codex|pi)(?:/agent)?/(?:agents|extensions)/tiergate[^/]*',
    '\\.dsh/(?:.*/)?cordis\\.patch\\.yml',
  ].join('|')})$`,
  'i',
);
const MOST_LINKS = 8;

// Few paths need these, and each hook call would pay for loading their module.
const homedir = (): string => process.getBuiltinModule('node:os').homedir();
const tmpdir = (): string => process.getBuiltinModule('node:os').tmpdir();

/** Follows links in as much of the path as exists, and one that leads to a file that is yet to be made. */
function realPath(path: string, hops = 0): string {
  if (existsSync(path)) return realpathSync.native(path);
  if (dirname(path) === path) return path;
  const folder = realPath(dirname(path), hops);
  const inFolder = existsSync(folder) && statSync(folder).isDirectory();
  const isLink = hops < MOST_LINKS && inFolder && lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink();
  return isLink ? realPath(resolve(folder, readlinkSync(path)), hops + 1) : join(folder, basename(path));
}

/** Temporary files, devices, and the plans and notes that Claude Code keeps for itself. */
function isScratch(path: string): boolean {
  const folders = [tmpdir(), '/tmp', '/dev', join(homedir(), '.claude/plans'), join(homedir(), '.claude/projects')];
  return folders.some((folder) => within(realPath(folder), path));
}

/** The linked git worktree that a path lies in, if it does. */
export function worktreeOf(path: string): string | undefined {
  const link = join(path, '.git');
  if (!existsSync(link)) return dirname(path) === path ? undefined : worktreeOf(dirname(path));
  return statSync(link).isFile() && /[\\/]worktrees[\\/][^\\/]+$/.test(readFileSync(link, 'utf8')) ? path : undefined;
}

/** Where a path leads: relative to the project or to a worktree if it lies inside, and through links. */
export function locatePath({ project, root, localDir }: Workspace, cwd: string, typed: string): Place[] {
  const named = resolve(
    cwd,
    typed.replace(/^(?:~|\$HOME|\$\{HOME\})(?=[\\/]|$)/, homedir).replace(/^\$\{?TMPDIR\}?/, tmpdir),
  );
  if (named.startsWith('/dev/') && !named.startsWith('/dev/shm/')) return [];
  const real = realPath(named);
  // What is written in a worktree, even one in the temporary folder, is merged into the project later.
  const worktree = worktreeOf(dirname(real));
  const [top, realTop] = worktree ? [worktree, worktree] : [project, realPath(project)];
  const inner = [within(top, named), within(realTop, real)].filter((path) => path !== undefined);
  const paths = inner.length > 0 ? [...new Set(inner)] : [real.replaceAll('\\', '/')];
  const ownFolders = root ? [...POLICY_FOLDERS, 'state'].map((folder) => join(root, folder)) : [localDir];
  const targets = worktree ? [real, join(realPath(project), relative(worktree, real))] : [real];
  const own =
    paths.some((path) => GUARD_FILES.test(path)) ||
    ownFolders.map((folder) => realPath(folder)).some((folder) => targets.some((path) => within(folder, path)));
  return inner.length === 0 && !own && isScratch(real) ? [] : paths.map((path) => ({ path, own }));
}
