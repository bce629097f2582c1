import { InputError } from '../problems.js';
import { git } from '../storage/git.js';
import { changedPaths, changesBetween, patchBetween, snapshot, withChanges } from './trees.js';

/**
 * Brings the user's files from `seed` to `result`. If they have since changed a file that the result changes, nothing
 * is written, and the reason is returned. Files that are already as the result has them are left, so applying again
 * after a crash finishes the job and repeats nothing.
 */
export function applyResult(project: string, seed: string, result: string): string | undefined {
  const current = snapshot(project);
  const wanted = new Set(changedPaths(project, seed, result));
  const edited = new Set(changedPaths(project, seed, current));
  const pending = changesBetween(project, current, result).filter(({ path }) => wanted.has(path));
  const clashes = pending.filter(({ path }) => edited.has(path)).map(({ path }) => path);
  if (clashes.length > 0) return `you changed ${clashes.join(', ')} while the task ran`;
  if (pending.length === 0) return undefined;
  const target = withChanges(project, current, pending);
  // A file that takes the place of a folder would take the user's new files in that folder with it.
  const displaced = changedPaths(project, current, target).find((path) => !wanted.has(path));
  if (displaced) return `it would remove your ${displaced}`;
  try {
    // It checks every file before it writes one, and refuses to replace a file that git ignores.
    git(project, ['apply', '--whitespace=nowarn'], { input: patchBetween(project, current, target) });
    return undefined;
  } catch (error) {
    if (error instanceof InputError) return error.message;
    throw error;
  }
}
