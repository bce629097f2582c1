import { resolve } from 'node:path';
import type { Place } from '../../guard/events.js';
import { homedir, locatePath } from '../../guard/session/places.js';
import { hostFiles } from '../../hosts/registry.js';
import { remembered } from '../../remember.js';
import { within } from '../../storage/paths.js';
import type { Workspace } from '../../storage/workspace.js';
import type { PlayOptions } from '../player.js';

const HOST_FILES = hostFiles();
const RECORDED_HOME = /^(?:\/(?:Users|home)\/[^/]+|\/root)(?=\/)/;

/** A recording from another machine names the home and temporary folders of that one. */
function asOnThisMachine(path: string): string {
  return path.replace(RECORDED_HOME, '~').replace(/^(?:\/private\/tmp|(?:\/private)?\/var\/folders)(?=\/)/, '/tmp');
}

function projectOf(workspace: Workspace, folder: string): string {
  return within(workspace.project, folder) ? workspace.project : folder;
}

function surroundingsFor(workspace: Workspace, startedIn: string): PlayOptions['surroundings'] {
  const folder = resolve(workspace.project, startedIn);
  const home = RECORDED_HOME.exec(folder)?.[0] ?? homedir();
  const scratch = ['/tmp', '/var/folders', ...HOST_FILES.noteFolders.map((notes) => `${home}/${notes}`)];
  const project = projectOf(workspace, folder);
  return (cwd) => ({ project, cwd: resolve(folder, cwd ?? '.'), home, scratch });
}

/** Most paths come up again and again, and each look at one takes a dozen calls to the system. */
const placesOf = remembered((workspace: Workspace, key): Place[] => {
  const [startedIn = '', cwd = '', typed = '']: string[] = JSON.parse(key);
  const folder = resolve(workspace.project, startedIn);
  const [project, from] = [projectOf(workspace, folder), resolve(folder, cwd)];
  const named = resolve(from, typed);
  const path = /^[~$]/.test(typed) || within(project, named) ? typed : asOnThisMachine(named);
  return locatePath({ ...workspace, project }, from, path, HOST_FILES);
});

/** What the installed guard would have known of the machine on which a session ran. */
export function machineOf(
  workspace: Workspace,
  startedIn: string,
): Pick<PlayOptions, 'locate' | 'surroundings' | 'agentPrograms'> {
  return {
    locate: (cwd, typed) => placesOf(workspace, JSON.stringify([startedIn, cwd ?? '', typed])),
    surroundings: surroundingsFor(workspace, startedIn),
    agentPrograms: HOST_FILES.programs,
  };
}
