import { git, resolveCommit } from '../../storage/git.js';

function namesIn(project: string, args: readonly string[]): string[] {
  return git(project, args).toString().split('\0').filter(Boolean);
}

/**
 * The files changed since the work left `ref`, committed or not, or those changed in a range `A..B`.
 * A renamed file is listed under both its names.
 */
export function changedSince(project: string, ref: string): string[] {
  const [from, to] = ref.split(/\.{2,3}/).map((name) => resolveCommit(project, name || 'HEAD')) as [string, string?];
  const diff = ['diff', '--name-only', '--no-renames', '-z', '--merge-base', from];
  if (to) return namesIn(project, [...diff, to, '--']);
  return [
    ...namesIn(project, [...diff, '--']),
    ...namesIn(project, ['ls-files', '--others', '--exclude-standard', '--full-name', '-z', ':/']),
  ];
}
