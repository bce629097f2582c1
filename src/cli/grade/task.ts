import { isAbsolute, relative } from 'node:path';
import type { Task } from '../../grading/task.js';
import { InputError } from '../../problems.js';

export function isEmptyTask({ text, paths = [], commands = [] }: Task): boolean {
  return [text, ...paths, ...commands].every((part) => part.trim() === '');
}

/** Node turns an argument in another encoding into U+FFFD, and UTF-16 read as UTF-8 is full of NULs. */
export function refuseGarbled(text: string, source: 'argument' | 'stdin'): string {
  if (!text.includes(source === 'stdin' ? '\0' : '\ufffd')) return text;
  const remedy = 'Set the terminal to UTF-8, or save the task as UTF-8 and pipe it to "tiergate grade -".';
  throw new InputError({ cause: `the task's ${source} is not UTF-8 text`, remedy });
}

/** The folders above a project say nothing about its files, so an absolute path inside it loses them. */
export function fromProject(project: string, path: string): string {
  const inside = isAbsolute(path) ? relative(project, path) : path;
  return inside.startsWith('..') ? path : inside;
}
