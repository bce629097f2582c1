import type { Policy } from '../../policy/policy.js';
import type { WireName } from '../../routing/models.schema.js';
import type { Workspace } from '../../storage/workspace.js';

/** Where to install. */
export interface Site {
  workspace: Workspace;
  /** The folder that the command was run in. */
  cwd: string;
  /** For all of the user's projects, and not only this one. */
  user: boolean;
  /** The profile, in a host that has several. */
  profile?: string;
  /** The folder of this package's built files. */
  dist: string;
}

/** An absent side is a file that is created or removed. */
export interface SettingsEdit {
  file: string;
  before?: string;
  after?: string;
  /** Tiergate writes the whole file, which holds none of the user's settings. */
  isOwnFile?: boolean;
  /** Picks what Tiergate wrote out of the file's text. Nothing else is shown, as hosts keep keys in their settings. */
  ownPart(text: string): string;
}

export interface Wanted {
  policy: Policy;
  watch: boolean;
  /** The address of the gateway for the lead's calls, or false for none. Default: as it is. */
  gateway?: string | false;
}

/** A shell command of an agent, put to the installed guard. */
export interface Probe {
  session: string;
  command: string;
}

export interface GatewayLink {
  /** The wire that the host speaks, which a model of each gear must speak too. */
  wire: WireName;
  /** What the user must still do to send the host's calls to this address. */
  next(url: string): string;
  /** The address of the gateway that the host is set to use, if it is. */
  urlInUse(site: Site): string | undefined;
  /** When that setting holds, if not always. */
  only?: string;
}

/** Why the real program will not load the guard, or why that cannot be told. */
export type Obstacle = string | { unknown: string };

export interface Installer {
  /** What makes the host run the guard as `wanted` or, with none, not at all. It writes nothing. */
  edits(site: Site, wanted?: Wanted): SettingsEdit[];
  /** The reason with which the installed guard denies the probe, if it does. */
  denial(site: Site, probe: Probe): Promise<string | undefined>;
  /** What stands in the way when the real program is started in `site.cwd`. */
  obstacle?(site: Site): Promise<Obstacle | undefined>;
  /** Which gears are in effect, if the real program can be asked for its models. */
  gears?(site: Site, policy: Policy): Promise<string | undefined>;
  /** How the lead changes gear in a host that cannot set its model. */
  gateway?: GatewayLink;
  /** The host has no settings for one project, so any install guards all of them. */
  guardsAllProjects?: true;
  /** What the user must do before it takes effect. */
  next: string;
}
