import type { Policy } from '../../policy/policy.js';
import type { Workspace } from '../../storage/workspace.js';

/** Where to install. */
export interface Site {
  workspace: Workspace;
  /** For all of the user's projects, and not only this one. */
  user: boolean;
  /** The DSH profile. */
  profile?: string;
  /** The folder of this package's built files. */
  dist: string;
}

/** An absent side is a file that is created or removed. */
export interface FileEdit {
  file: string;
  before?: string;
  after?: string;
}

export interface Wanted {
  policy: Policy;
  watch: boolean;
}

/** A shell command of an agent, put to the installed guard. */
export interface Probe {
  session: string;
  command: string;
}

export interface Installer {
  /** What makes the host run the guard as `wanted` or, with none, not at all. It writes nothing. */
  edits(site: Site, wanted?: Wanted): FileEdit[];
  /** The reason with which the installed guard denies the probe, if it does. */
  denial(site: Site, probe: Probe): Promise<string | undefined>;
  /** What the user must do before it takes effect. */
  next: string;
}
