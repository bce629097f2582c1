import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { toJson } from '../../json.js';
import { homeOf } from '../home.js';
import { LIST_FILE, LIST_VERSION, readProjectList } from '../project-list.js';
import { ownFileEdit } from './files.js';
import { absoluteProgram, HOOK_PROGRAM, preferringNode } from './hook-command.js';
import { type HookLayout, hooksEdit, installedIn } from './hook-layout.js';
import { commandsOf } from './hook-settings.js';
import type { SettingsEdit, Site, Wanted } from './installer.js';

const LISTED = ' --listed';
const MARK = 'Written by "tiergate install". The last "tiergate uninstall" removes it.';
const LAUNCHER_FILE = `tiergate-${HOOK_PROGRAM}`;

/**
 * Each project may have its own copy of Tiergate. With this script between, the command that the host trusts never
 * changes, and a copy that is gone blocks only a project in which it enforces.
 */
const LAUNCHER = `// ${MARK}
const { existsSync } = require('node:fs');
const { sep } = require('node:path');
const { projects, programs } = require('./${LIST_FILE}');
const project = Object.keys(programs).sort().findLast((folder) => (process.cwd() + sep).startsWith(folder + sep));
// A worktree lies outside its project, and any copy can tell whose it is.
const program = projects[project] === 'enforce' ? programs[project] : Object.values(programs).find(existsSync);
if (program) require(program);
`;

/** Projects may use different versions of Node, so the one that is already named stays for as long as it exists. */
function launcherCommand(home: string, [command = '']: string[]): string {
  const folder = /^PATH="(.+?):\$PATH"/.exec(command)?.[1];
  return preferringNode(folder && existsSync(folder) ? folder : undefined, join(home, LAUNCHER_FILE));
}

/** A project that was moved or deleted cannot be uninstalled. One whose parent is missing too may be on a drive that is away. */
function isGone(project: string): boolean {
  return !existsSync(project) && existsSync(dirname(project));
}

/** The user's settings serve a `--user` install, and else the listed projects, for as long as there are any. */
export function listedEdits(layout: HookLayout, site: Site, project: string, wanted?: Wanted): SettingsEdit[] {
  const home = homeOf(layout.host);
  const file = join(home, layout.files.user);
  const commands = commandsOf(Object.values(installedIn(layout, file)).flat());
  const isForAll = commands.some((command) => !command.includes(LISTED));
  const { projects, programs } = readProjectList(home);
  const isInUse = (): boolean => Object.keys(projects).length > 0;
  const forList = (): SettingsEdit =>
    hooksEdit(layout, file, launcherCommand(home, commands), isInUse() ? LISTED : undefined);
  const program = join(site.dist, HOOK_PROGRAM);
  if (site.user && wanted)
    return [hooksEdit(layout, file, absoluteProgram(program), wanted.watch ? ' --user --watch' : ' --user')];
  if (site.user) return isForAll ? [forList()] : [];

  // Version 0.1 wrote the hooks into the project. In the home folder, that is the user's file.
  const projectFile = join(project, layout.files.project);
  const edits = projectFile === file ? [] : [hooksEdit(layout, projectFile, '')];
  if (wanted) {
    projects[project] = wanted.watch ? 'watch' : 'enforce';
    programs[project] = program;
  } else if (projects[project]) {
    for (const folder of [project, ...Object.keys(projects).filter(isGone)]) {
      delete projects[folder];
      delete programs[folder];
    }
  } else return edits;
  const list = toJson({ version: LIST_VERSION, projects, programs });
  return [
    ...edits,
    ownFileEdit(join(home, LIST_FILE), isInUse() ? list : undefined, '"projects"'),
    ownFileEdit(join(home, LAUNCHER_FILE), isInUse() ? LAUNCHER : undefined, MARK),
    ...(isForAll ? [] : [forList()]),
  ];
}
