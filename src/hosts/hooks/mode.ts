import { join } from 'node:path';
import { MEBIBYTE, readTextIfPresent } from '../../storage/text.js';
import { homeOf } from '../home.js';
import type { Host } from '../host.js';
import { type GuardMode, listedMode, readProjectList } from '../project-list.js';

/** The flags of the hook command. */
export interface HookOptions {
  watch?: boolean;
  /** Act only in the projects of the host's list. */
  listed?: boolean;
  /** The command is in the user's settings. */
  user?: boolean;
  root?: string;
}

/** The mode of the guard that a host's settings file holds, if it holds one. */
function installedMode({ id }: Host, file: string): GuardMode | undefined {
  const flags = new RegExp(` hook ${id}((?: --\\w+)*)`).exec(readTextIfPresent(file, 8 * MEBIBYTE) ?? '')?.[1];
  return flags === undefined ? undefined : flags.includes('--watch') ? 'watch' : 'enforce';
}

/**
 * A host that borrows hooks runs every one that it finds: the user's, the project's and the borrowed ones. So that an
 * event counts once, the first of these that enforces answers it, or else the first that watches.
 */
function isAnsweredByAnother(host: Host, project: string, mode: GuardMode, rank: number): boolean {
  if (!host.borrows) return false;
  const files = [join(homeOf(host), host.borrows.userFile), join(project, host.borrows.projectFile)];
  return files.some((file, at) => {
    const other = at !== rank && installedMode(host, file);
    return other === mode ? at < rank : other === 'enforce';
  });
}

/** How this command treats the events of a project. With no mode, it lets them by. */
export function modeOf(
  host: Host,
  project: string,
  { watch, listed, user, borrowed }: HookOptions & { borrowed: boolean },
): GuardMode | undefined {
  const flagged = listed ? undefined : watch ? 'watch' : 'enforce';
  // The user's hooks also serve the listed projects.
  const list = listed || user ? readProjectList(homeOf(host)) : {};
  const own = listedMode(list, project) ?? listedMode(list, process.cwd());
  const mode = flagged === 'enforce' ? flagged : (own ?? flagged);
  return mode && isAnsweredByAnother(host, project, mode, user && !borrowed ? 0 : borrowed ? 2 : 1) ? undefined : mode;
}
