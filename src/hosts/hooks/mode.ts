import { join } from 'node:path';
import { MEBIBYTE, readTextIfPresent } from '../../storage/text.js';
import { homeOf } from '../home.js';
import type { Host } from '../host.js';
import { type GuardMode, listedMode, mainCheckout, readProjectList } from '../project-list.js';

/** The flags of the hook command. */
export interface HookOptions {
  watch?: boolean;
  /** Act only in the projects of the host's list. */
  listed?: boolean;
  /** The command is in the user's settings. This tells it from the same command in a project's. */
  user?: boolean;
  root?: string;
}

/** How this command treats the events of a project. With no mode, it lets them by. */
export function modeOf(host: Host, project: string, { watch, listed }: HookOptions): GuardMode | undefined {
  if (!watch && !listed) return 'enforce';
  // Hooks that watch all of a user's projects still enforce in those that the list says.
  const { projects } = readProjectList(homeOf(host));
  return listedMode(projects, project) ?? (listed ? undefined : 'watch');
}

/** The mode of each set of a host's hooks, in the user's settings and in those of these folders. */
function modesIn(host: Host, folders: string[]): GuardMode[] {
  if (!host.hookFiles) return [];
  const { user, ...ofProject } = host.hookFiles;
  const inFolder = (folder: string): string[] => Object.values(ofProject).map((file) => join(folder, file));
  const files = [join(homeOf(host), user), ...folders.flatMap(inFolder)];
  return [...new Set(files)].flatMap((file) => {
    const flags = new RegExp(` hook ${host.id}((?: --\\w+)*)`).exec(readTextIfPresent(file, 8 * MEBIBYTE) ?? '')?.[1];
    return flags === undefined ? [] : flags.includes('--watch') ? 'watch' : 'enforce';
  });
}

/** The same for every set that may run in a project. A worktree may also get those of its main checkout. */
export function installedModes(host: Host, project: string): GuardMode[] {
  return host.hookFiles ? modesIn(host, [project, mainCheckout(project)]) : [];
}

export function hasOwnHooks(host: Host, project: string): boolean {
  return modesIn(host, [project]).length > 0;
}
