import { existsSync, readFileSync, statSync } from 'node:fs';
import { dirname, join, relative, resolve } from 'node:path';
import { POLICY_FOLDERS } from '../../policy/layout.js';
import { realPath, within } from '../../storage/paths.js';
import type { Workspace } from '../../storage/workspace.js';
import type { Place } from '../events.js';

/** What the hosts keep on disk. The hosts supply this, as the guard knows none of them. */
export interface HostFiles {
  /** The files through which they run the guard. Each pattern starts with a fixed name, and matches the end of a path. */
  own: readonly RegExp[];
  /** Folders under the home folder in which they keep an agent's notes. */
  noteFolders: readonly string[];
  /** The programs that start them. */
  programs: readonly string[];
}

const TIERGATE_FILES = [/\.tiergate(?:\/.*)?/, /node_modules\/tiergate\/.*/];

// Few paths need these, and each hook call would pay for loading their module.
export const homedir = (): string => process.getBuiltinModule('node:os').homedir();
export const tmpdir = (): string => process.getBuiltinModule('node:os').tmpdir();

function isGuardFile(path: string, own: readonly RegExp[] = []): boolean {
  const folded = path.toLowerCase();
  return [...TIERGATE_FILES, ...own].some(({ source }) => {
    // Compiling every pattern would take a millisecond of each write.
    const firstName = /\w+/.exec(source)?.[0].toLowerCase() ?? '';
    return folded.includes(firstName) && new RegExp(`(?:^|/)(?:${source})$`, 'i').test(path);
  });
}

/** Temporary files, devices, and the notes that a host keeps for its agent. */
function isScratch(path: string, noteFolders: readonly string[] = []): boolean {
  const folders = [tmpdir(), '/tmp', '/dev', ...noteFolders.map((folder) => join(homedir(), folder))];
  return folders.some((folder) => within(realPath(folder), path));
}

/** The linked git worktree that a path lies in, if it does. */
export function worktreeOf(path: string): string | undefined {
  const link = join(path, '.git');
  if (!existsSync(link)) return dirname(path) === path ? undefined : worktreeOf(dirname(path));
  return statSync(link).isFile() && /[\\/]worktrees[\\/][^\\/]+$/.test(readFileSync(link, 'utf8')) ? path : undefined;
}

/** Where a path leads: relative to the project or to a worktree if it lies inside, and through links. */
export function locatePath(
  { project, root, localDir }: Workspace,
  cwd: string,
  typed: string,
  hosts?: HostFiles,
): Place[] {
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
  const isPolicy = ownFolders
    .map((folder) => realPath(folder))
    .some((folder) => targets.some((path) => within(folder, path)));
  const own = isPolicy || paths.some((path) => isGuardFile(path, hosts?.own));
  // A host's settings in some temporary folder run no guard for this project or this user.
  const matters = inner.length > 0 || isPolicy || (own && within(realPath(homedir()), real) !== undefined);
  return !matters && isScratch(real, hosts?.noteFolders) ? [] : paths.map((path) => ({ path, own, file: real }));
}
