import { existsSync, lstatSync, readlinkSync, realpathSync, statSync } from 'node:fs';
import { homedir, tmpdir } from 'node:os';
import { basename, dirname, isAbsolute, join, relative, resolve } from 'node:path';
import { POLICY_FOLDERS } from '../../policy/layout.js';
import type { Workspace } from '../../storage/workspace.js';
import type { Place } from '../events.js';

/** The files through which the hosts run the guard, in a project or in the home folder. */
const GUARD_FILES = new RegExp(
  `(?:^|/)(?:${[
    '\\.tiergate(?:/.*)?',
    '\\.claude(?:/settings(?:\\.local)?\\.json)?',
    '\\.codex(?:/hooks\\.json)?',
    '\\.pi(?:/extensions)?',
    '\\.(?:claude|codex|pi)(?:/agent)?/(?:agents|extensions)/tiergate[^/]*',
    '\\.dsh/(?:.*/)?cordis\\.patch\\.yml',
  ].join('|')})$`,
  'i',
);
const MOST_LINKS = 8;
const IF_ANY = { throwIfNoEntry: false };

/** Follows links in as much of the path as exists, and one that leads to a file that is yet to be made. */
function realPath(path: string, hops = 0): string {
  if (existsSync(path)) return realpathSync.native(path);
  if (dirname(path) === path) return path;
  const folder = realPath(dirname(path), hops);
  const isLink =
    hops < MOST_LINKS && statSync(folder, IF_ANY)?.isDirectory() && lstatSync(path, IF_ANY)?.isSymbolicLink();
  return isLink ? realPath(resolve(folder, readlinkSync(path)), hops + 1) : join(folder, basename(path));
}

function within(folder: string, path: string): string | undefined {
  const inner = relative(folder, path).replaceAll('\\', '/');
  return inner === '..' || inner.startsWith('../') || isAbsolute(inner) ? undefined : inner || '.';
}

/** Temporary files, devices, and the plans and notes that Claude Code keeps for itself. */
function isScratch(path: string): boolean {
  const folders = [tmpdir(), '/tmp', '/dev', join(homedir(), '.claude/plans'), join(homedir(), '.claude/projects')];
  return folders.some((folder) => within(realPath(folder), path));
}

/** Where a path leads: relative to the project if it lies inside, and through links. */
export function locatePath({ project, root, localDir }: Workspace, cwd: string, typed: string): Place[] {
  const named = resolve(
    cwd,
    typed.replace(/^(?:~|\$HOME|\$\{HOME\})(?=[\\/]|$)/, homedir).replace(/^\$\{?TMPDIR\}?/, tmpdir),
  );
  if (named.startsWith('/dev/') && !within(project, named)) return [];
  const real = realPath(named);
  const ownFolders = root ? [...POLICY_FOLDERS, 'state'].map((folder) => join(root, folder)) : [localDir];
  const inner = [within(project, named), within(realPath(project), real)].filter((path) => path !== undefined);
  const paths = inner.length > 0 ? [...new Set(inner)] : [real.replaceAll('\\', '/')];
  const own =
    paths.some((path) => GUARD_FILES.test(path)) || ownFolders.some((folder) => within(realPath(folder), real));
  return inner.length === 0 && !own && isScratch(real) ? [] : paths.map((path) => ({ path, own }));
}
