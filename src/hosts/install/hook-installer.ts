import { join } from 'node:path';
import { toJson } from '../../json.js';
import type { Fields } from '../../json-fields.js';
import type { Policy } from '../../policy/policy.js';
import { InputError } from '../../problems.js';
import type { EmittedFile } from '../emitted.js';
import { homeOf } from '../home.js';
import type { HookEventName } from '../hooks/protocol.js';
import type { Host } from '../host.js';
import { LIST_VERSION, listFile, mainCheckout, readProjectList } from '../project-list.js';
import { AS_DEPENDENCY, isDependency } from './dependency.js';
import { editOf, ownFileEdit, ownFileEdits, readSettings } from './files.js';
import { absoluteProgram, HOOK_PROGRAM, hookDenial } from './hook-command.js';
import { commandsOf, type HookEntries, HookSettings, type SettingsFormat, shownSettings } from './hook-settings.js';
import type { Installer, Probe, SettingsEdit, Site, Wanted } from './installer.js';

/** How one host's settings hold hook commands. */
export interface HookLayout extends SettingsFormat {
  host: Host;
  /** The settings file, from the host's home and from the project's top folder. */
  userFile: string;
  projectFile: string;
  /** The folder of the project that holds `agents/`. */
  projectFolder: string;
  /** The project's file does not load from every folder, so its hooks go into the user's file, with a list of projects. */
  listsProjects?: boolean;
  /** `blocks` is false under `--watch`, where a hook that fails must stop nothing. */
  entries(command: string, blocks: boolean): HookEntries;
  agents(policy: Policy): EmittedFile[];
  /** The fields of its event for a shell command, where they differ from the shared protocol's. */
  probeFields?: Fields;
}

/** Entries in the usual layout: for each event, one group with one handler. */
export function groupedEntries(
  events: readonly HookEventName[],
  matcher: string,
  handlerFor: (event: HookEventName) => Fields,
): HookEntries {
  return Object.fromEntries(
    events.map((event) => [
      event,
      [{ matcher: event.includes('ToolUse') ? matcher : undefined, hooks: [handlerFor(event)] }],
    ]),
  );
}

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

function installedIn(layout: HookLayout, file: string): HookEntries {
  return new HookSettings(file, layout).ownEntries(readSettings(file));
}

/** With no `flags`, the file is to hold no hooks of Tiergate's. */
function hooksEdit(layout: HookLayout, file: string, program: string, flags?: string): SettingsEdit {
  const settings = new HookSettings(file, layout);
  const command = `${program} hook ${layout.host.id}${flags}`;
  const entries = flags === undefined ? {} : layout.entries(command, !flags.includes('--watch'));
  const ownPart = (text: string): string => shownSettings({ hooks: settings.ownEntries(text) });
  return editOf(file, (text) => settings.withEntries(text, entries), ownPart);
}

/** The user's file serves a `--user` install, and else the listed projects, for as long as there are any. */
function listedEdits(layout: HookLayout, site: Site, wanted: Wanted | undefined, project: string): SettingsEdit[] {
  const home = homeOf(layout.host);
  const file = join(home, layout.userFile);
  const edit = (flags?: string): SettingsEdit => hooksEdit(layout, file, absoluteProgram(site.dist), flags);
  const commands = commandsOf(Object.values(installedIn(layout, file)).flat());
  const isForAll = commands.some((command) => !command.includes(' --listed'));
  const projects = readProjectList(home);
  if (site.user) {
    if (wanted) return [edit(wanted.watch ? ' --user --watch' : ' --user')];
    return isForAll ? [edit(Object.keys(projects).length > 0 ? ' --listed' : undefined)] : [];
  }
  const edits: SettingsEdit[] = [];
  // Version 0.1 wrote the hooks into the project. In the home folder, that is the user's file.
  const projectFile = join(project, layout.projectFile);
  if (projectFile !== file) edits.push(hooksEdit(layout, projectFile, ''));
  if (!wanted && !projects[project]) return edits;
  if (wanted) projects[project] = wanted.watch ? 'watch' : 'enforce';
  else delete projects[project];
  const isEmpty = Object.keys(projects).length === 0;
  edits.push(
    ownFileEdit(listFile(home), isEmpty ? undefined : toJson({ version: LIST_VERSION, projects }), '"projects"'),
  );
  if (!isForAll && (wanted || isEmpty)) edits.push(edit(isEmpty ? undefined : ' --listed'));
  return edits;
}

/** The installer of a host that runs `tiergate hook`. */
export function hookInstaller(layout: HookLayout): Pick<Installer, 'edits' | 'denial'> {
  const projectOf = ({ workspace: { project } }: Site): string =>
    layout.listsProjects ? mainCheckout(project) : project;
  const fileOf = (site: Site, user: boolean): string =>
    user ? join(homeOf(layout.host), layout.userFile) : join(projectOf(site), layout.projectFile);

  function plainEdit(site: Site, wanted?: Wanted): SettingsEdit {
    // The host runs a project's hooks from its top folder.
    const program = isDependency(site) ? `node "${AS_DEPENDENCY}/${HOOK_PROGRAM}"` : absoluteProgram(site.dist);
    const flags = wanted && `${site.user ? ' --user' : ''}${wanted.watch ? ' --watch' : ''}`;
    return hooksEdit(layout, fileOf(site, site.user), program, flags);
  }

  return {
    edits(site, wanted) {
      const folder = site.user ? homeOf(layout.host) : join(projectOf(site), layout.projectFolder);
      const agents = ownFileEdits(join(folder, 'agents'), wanted && !wanted.watch ? layout.agents(wanted.policy) : []);
      const hooks = layout.listsProjects
        ? listedEdits(layout, site, wanted, projectOf(site))
        : [plainEdit(site, wanted)];
      return [...hooks, ...agents];
    },
    async denial(site, probe) {
      // Of the user's hooks and the project's, one answers for both.
      const installed = [false, true].map((user) => installedIn(layout, fileOf(site, user)));
      const own =
        installed[site.user || (layout.listsProjects && Object.keys(installed[0] ?? {}).length === 0) ? 1 : 0];
      const put = (entries: HookEntries = {}): string | undefined =>
        probeHooks(entries, { ...site, cwd: site.workspace.project }, probe, layout.probeFields);
      const others = installed.filter((entries) => entries !== own && Object.keys(entries).length > 0);
      return put(own) ?? others.map((entries) => put(entries))[0];
    },
  };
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
