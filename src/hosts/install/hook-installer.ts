import { join } from 'node:path';
import type { Fields } from '../../json-fields.js';
import { InputError } from '../../problems.js';
import { findWorkspace } from '../../storage/workspace.js';
import { homeOf } from '../home.js';
import type { Host } from '../host.js';
import { mainCheckout } from '../project-list.js';
import { AS_DEPENDENCY, isDependency } from './dependency.js';
import { ownFileEdits, readSettings } from './files.js';
import { absoluteProgram, HOOK_PROGRAM, hookDenial } from './hook-command.js';
import { type HookLayout, hooksEdit, installedIn } from './hook-layout.js';
import { commandsOf, type HookEntries, HookSettings, type SettingsFormat } from './hook-settings.js';
import type { Installer, Obstacle, Probe, SettingsEdit, Site, Wanted } from './installer.js';
import { listedEdits } from './listed-hooks.js';

/** Puts the probe to the first of these commands that is installed for tool calls. */
export function probeHooks(entries: HookEntries, site: Site, probe: Probe, fields?: Fields): string | undefined {
  const event = {
    ...{ hook_event_name: 'PreToolUse', session_id: probe.session, cwd: site.cwd },
    ...{ tool_name: 'Bash', tool_input: { command: probe.command }, tool_use_id: probe.session, ...fields },
  };
  const [command] = commandsOf(entries[event.hook_event_name]);
  if (!command) throw new InputError({ cause: `no ${event.hook_event_name} hook is installed` });
  return hookDenial(command, event, site);
}

/** The installer of a host that runs `tiergate hook`. */
export function hookInstaller(layout: HookLayout): Pick<Installer, 'edits' | 'denial'> {
  const projectOf = ({ workspace: { project } }: Site): string =>
    layout.listsProjects ? mainCheckout(project) : project;
  const fileOf = (site: Site, user: boolean): string =>
    user ? join(homeOf(layout.host), layout.files.user) : join(projectOf(site), layout.files.project);

  function plainEdit(site: Site, wanted?: Wanted): SettingsEdit {
    // The host runs a project's hooks from its top folder.
    const program = isDependency(site)
      ? `node "${AS_DEPENDENCY}/${HOOK_PROGRAM}"`
      : absoluteProgram(join(site.dist, HOOK_PROGRAM));
    const flags = wanted && `${site.user ? ' --user' : ''}${wanted.watch ? ' --watch' : ''}`;
    return hooksEdit(layout, fileOf(site, site.user), program, flags);
  }

  return {
    edits(site, wanted) {
      const folder = site.user ? homeOf(layout.host) : join(projectOf(site), layout.files.project.replace(/\/.*/, ''));
      const agents = ownFileEdits(join(folder, 'agents'), wanted && !wanted.watch ? layout.agents(wanted.policy) : []);
      const hooks = layout.listsProjects
        ? listedEdits(layout, site, projectOf(site), wanted)
        : [plainEdit(site, wanted)];
      return [...hooks, ...agents];
    },
    async denial(site, probe) {
      // A listed project's hooks are in the user's file, unless version 0.1 put them into the project's.
      const own = installedIn(layout, fileOf(site, site.user));
      const entries = layout.listsProjects && !own.PreToolUse ? installedIn(layout, fileOf(site, true)) : own;
      return probeHooks(entries, { ...site, cwd: site.workspace.project }, probe, layout.probeFields);
    },
  };
}

/** What may keep the hooks from loading, in a host that reads only those of the open checkout, and only if trusted. */
export function checkoutObstacle({ name }: Host, { user, cwd, workspace }: Site): Obstacle | undefined {
  if (user) return undefined;
  if (findWorkspace({ cwd }).project === workspace.project)
    return { unknown: `${name} cannot be asked whether it trusts this folder` };
  return 'the hooks are in the main checkout, and not in this worktree; install here too, or with --user';
}

/** The file in which `disableAllHooks` is on. Later files override earlier ones. */
export function hooksSwitchedOff(files: string[], format?: SettingsFormat): string | undefined {
  const switches = files.map((file) => ({
    file,
    off: new HookSettings(file, format).read(readSettings(file)).disableAllHooks,
  }));
  const deciding = switches.findLast(({ off }) => off !== undefined);
  return deciding?.off ? `"disableAllHooks" in ${deciding.file} turns the guard off` : undefined;
}
