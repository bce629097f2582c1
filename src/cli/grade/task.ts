import { existsSync } from 'node:fs';
import { isAbsolute, resolve } from 'node:path';
import type { TaskWithDiff } from '../../grading/finished.js';
import type { Task } from '../../grading/task.js';
import { within } from '../../storage/paths.js';

export function isEmptyTask({ text, paths = [], commands = [], diff }: TaskWithDiff): boolean {
  return diff === undefined && [text, ...paths, ...commands].every((part) => part.trim() === '');
}

/** The folders above a project say nothing about its files, so an absolute path inside it loses them. */
function fromProject(project: string, path: string): string {
  return (isAbsolute(path) && within(project, path)) || path;
}

export function withinProject<Each extends Task>(project: string, task: Each): Each {
  return { ...task, paths: task.paths?.map((path) => fromProject(project, path)) };
}

/** A path typed in a subfolder starts there if it says so with a dot, or if only there it names a file. */
export function typedPaths(project: string, paths?: readonly string[]): string[] | undefined {
  const startsHere = (path: string): boolean =>
    /^\.\.?[\\/]/.test(path) || (existsSync(path) && !existsSync(resolve(project, path)));
  return paths?.map((path) => (startsHere(path) && within(project, resolve(path))) || path);
}
