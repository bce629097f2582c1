import { existsSync, realpathSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { worktreeOf } from '../guard/session/places.js';
import { gitFolderOf } from '../guard/session/tree.js';
import { parseJson } from '../json.js';
import { fieldsOf, isObject } from '../json-fields.js';
import { InputError } from '../problems.js';
import { within } from '../storage/paths.js';
import { MEBIBYTE, readTextIfPresent } from '../storage/text.js';

// Some hosts load a project's hooks only from its top folder, or only in the main checkout. For them the hooks of a
// project go into the user's settings, which always load, and this list says in which projects they act.

export type GuardMode = 'enforce' | 'watch';
export type ProjectList = Record<string, GuardMode>;

export const LIST_FILE = 'tiergate-projects.json';
export const LIST_VERSION = 1;

/** `programs` gives the copy of Tiergate that each project was installed with. */
export function readProjectList(home: string): { projects: ProjectList; programs: Record<string, string> } {
  const file = join(home, LIST_FILE);
  const text = readTextIfPresent(file, MEBIBYTE);
  if (text === undefined) return { projects: {}, programs: {} };
  const { version, projects, programs } = fieldsOf(parseJson(text, { file }));
  if (version === LIST_VERSION && isObject(projects) && isObject(programs))
    return { projects: projects as ProjectList, programs: programs as Record<string, string> };
  const remedy = 'Upgrade Tiergate, or remove the file and install again in each project.';
  throw new InputError({ file, cause: `is not a list of projects of version ${LIST_VERSION}`, remedy });
}

/** The real path of a project. For a linked worktree, that is the checkout from which it was made. */
export function mainCheckout(project: string): string {
  const real = existsSync(project) ? realpathSync.native(project) : project;
  const worktree = worktreeOf(real);
  if (!worktree) return real;
  const common = dirname(dirname(gitFolderOf(worktree) as string));
  return basename(common) === '.git' ? dirname(common) : real;
}

/** The mode of the innermost listed project that holds this one. */
export function listedMode(list: ProjectList, project: string): GuardMode | undefined {
  if (Object.keys(list).length === 0) return undefined;
  const paths = [mainCheckout(project), project];
  const holders = Object.keys(list).filter((listed) => paths.some((path) => within(listed, path)));
  return list[holders.sort((a, b) => b.length - a.length)[0] ?? ''];
}
