import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { relativePath } from '../storage/paths.js';
import { printNote } from './io.js';

const MOST_NAMED = 5;

/** Says which of these files, which CI needs, would be left out of a commit. Outside a repository there are none. */
export function noteIgnored(folder: string, paths: readonly string[]): void {
  const input = paths.join('\0');
  const { stdout } = spawnSync('git', ['check-ignore', '--stdin', '-z'], { cwd: folder, input, encoding: 'utf8' });
  const ignored = (stdout ?? '').split('\0').flatMap((path) => (path ? relativePath('', join(folder, path)) : []));
  if (ignored.length === 0) return;
  const more = ignored.length > MOST_NAMED ? ` and ${ignored.length - MOST_NAMED} more` : '';
  printNote(
    `Git ignores ${ignored.slice(0, MOST_NAMED).join(', ')}${more}, which CI needs.\n` +
      '  Commit with "git add --force", or change the rule that "git check-ignore -v FILE" shows.',
  );
}
