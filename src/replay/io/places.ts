import { resolve } from 'node:path';
import type { Place } from '../../guard/events.js';
import { homedir, locatePath } from '../../guard/session/places.js';
import { hostFiles } from '../../hosts/registry.js';
import { within } from '../../storage/paths.js';
import type { Workspace } from '../../storage/workspace.js';
import type { PlayOptions } from '../player.js';

const RECORDED_HOME = /^(?:\/(?:Users|home)\/[^/]+|\/root)(?=\/)/;

/** A recording from another machine names the home and temporary folders of that one. */
function asOnThisMachine(path: string): string {
  return path.replace(RECORDED_HOME, '~').replace(/^(?:\/private\/tmp|(?:\/private)?\/var\/folders)(?=\/)/, '/tmp');
}

function projectOf(workspace: Workspace, folder: string): string {
  return within(workspace.project, folder) ? workspace.project : folder;
}

export function surroundingsFor(workspace: Workspace, startedIn: string): PlayOptions['surroundings'] {
  const folder = resolve(workspace.project, startedIn);
  const home = RECORDED_HOME.exec(folder)?.[0] ?? homedir();
  const scratch = ['/tmp', '/var/folders', ...hostFiles().noteFolders.map((notes) => `${home}/${notes}`)];
  return (cwd) => ({ project: projectOf(workspace, folder), cwd: resolve(folder, cwd ?? '.'), home, scratch });
}

/** Resolves a session's paths as the installed guard would have. */
export function locatorFor(workspace: Workspace, startedIn: string): PlayOptions['locate'] {
  const folder = resolve(workspace.project, startedIn);
  const project = projectOf(workspace, folder);
  const hosts = hostFiles();
  const known = new Map<string, Place[]>();
  return (cwd, typed) => {
    const key = `${cwd}\0${typed}`;
    let places = known.get(key);
    if (!places) {
      const from = resolve(folder, cwd ?? '.');
      const named = resolve(from, typed);
      const path = /^[~$]/.test(typed) || within(project, named) ? typed : asOnThisMachine(named);
      places = locatePath({ ...workspace, project }, from, path, hosts);
      known.set(key, places);
    }
    return places;
  };
}
