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

interface HookCall extends HookOptions {
  /** The command was installed for another host than the one that runs it. */
  borrowed: boolean;
}

/** The mode of the guard that a host's settings file holds, if it holds one. */
function installedMode({ id }: Host, file: string): GuardMode | undefined {
  const flags = new RegExp(` hook ${id}((?: --\\w+)*)`).exec(readTextIfPresent(file, 8 * MEBIBYTE) ?? '')?.[1];
  return flags === undefined ? undefined : flags.includes('--watch') ? 'watch' : 'enforce';
}

/**
 * A host that borrows hooks runs every one that it finds, and each event must count once. Its own hooks come before the
 * borrowed ones. Of its own, one that enforces comes before one that watches, and then the user's before the project's.
 */
function isAnsweredByAnother(host: Host, project: string, mode: GuardMode, { user, borrowed }: HookCall): boolean {
  if (!host.borrows) return false;
  const users = installedMode(host, join(homeOf(host), host.borrows.userFile));
  const projects = installedMode(host, join(project, host.borrows.projectFile));
  if (borrowed) return Boolean(users ?? projects);
  if (user) return mode === 'watch' && projects === 'enforce';
  return users === 'enforce' || users === mode;
}

/** How this command treats the events of a project. With no mode, it lets them by. */
export function modeOf(host: Host, project: string, call: HookCall): GuardMode | undefined {
  const { watch, listed, user } = call;
  const flagged = listed ? undefined : watch ? 'watch' : 'enforce';
  // The user's hooks also serve the listed projects.
  const list = listed || user ? readProjectList(homeOf(host)).projects : {};
  const own = listedMode(list, project) ?? listedMode(list, process.cwd());
  const mode = flagged === 'enforce' ? flagged : (own ?? flagged);
  return mode && isAnsweredByAnother(host, project, mode, call) ? undefined : mode;
}
