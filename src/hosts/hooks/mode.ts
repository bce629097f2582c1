import { homeOf } from '../home.js';
import type { Host } from '../host.js';
import { type GuardMode, listedMode, readProjectList } from '../project-list.js';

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
