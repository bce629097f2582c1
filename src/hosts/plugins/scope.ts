import { findWorkspace } from '../../storage/workspace.js';
import { listedMode } from '../project-list.js';

/** What an installed file tells the plugin that it loads. */
export interface PluginSettings {
  /** It acts only in this project, its subfolders and its worktrees. Default: everywhere. */
  project?: string;
  watch?: boolean;
}

// The copies may come from different packages, so they meet on the global object.
const shared = globalThis as Record<symbol, WeakMap<object, PluginSettings> | undefined>;
const IN_CHARGE = Symbol.for('tiergate.in-charge');

function copiesInCharge(): WeakMap<object, PluginSettings> {
  shared[IN_CHARGE] ??= new WeakMap();
  return shared[IN_CHARGE];
}

export function isInScope({ project }: PluginSettings, cwd: string): boolean {
  return !project || listedMode({ [project]: 'enforce' }, findWorkspace({ cwd }).project) !== undefined;
}

/**
 * A host may load the guard several times: for the user, for the project and from its command line. So that an event
 * counts once, the first copy that enforces is in charge, or else the first that watches. `host` is any object of the
 * host that all copies see.
 */
export function takesCharge(settings: PluginSettings, host: object): boolean {
  const present = copiesInCharge().get(host);
  if (!present || (present.watch && !settings.watch)) copiesInCharge().set(host, settings);
  return copiesInCharge().get(host) === settings;
}

export function giveUpCharge(host: object): void {
  copiesInCharge().delete(host);
}
