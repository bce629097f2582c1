import { cpSync, existsSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { InputError } from '../problems.js';
import { type GitOptions, git, resolveCommit } from './git.js';

/** Whatever the user's settings and the project's attributes say, the diff is plain and runs no other program. */
const PLAIN = ['--no-color', '--no-ext-diff', '--no-textconv', '--no-relative', '--find-renames', '--unified=3'];
export const DIFF_OPTIONS = [...PLAIN, '--src-prefix=a/', '--dst-prefix=b/', '--submodule=short'];

/** The output of `git diff` for these revisions and paths, in the form that `parseDiff` reads. */
function diffOf(cwd: string, args: readonly string[], options?: GitOptions): string {
  return git(cwd, ['-c', 'core.bigFileThreshold=16m', 'diff', ...DIFF_OPTIONS, ...args], options).toString();
}

/** Git shows a new file only once an index names it, so this names them in a copy and leaves the repository alone. */
function withNewFiles(project: string, read: (options: GitOptions) => string): string {
  const [index = '', objects = ''] = git(project, ['rev-parse', '--git-path', 'index', '--git-path', 'objects'])
    .toString()
    .split('\n')
    .map((path) => resolve(project, path));
  const folder = mkdtempSync(join(tmpdir(), 'tiergate-'));
  try {
    const env = {
      ...process.env,
      GIT_INDEX_FILE: join(folder, 'index'),
      GIT_OBJECT_DIRECTORY: folder,
      GIT_ALTERNATE_OBJECT_DIRECTORIES: JSON.stringify(objects),
    };
    if (existsSync(index)) cpSync(index, env.GIT_INDEX_FILE, { preserveTimestamps: true });
    const untracked = git(project, ['ls-files', '--others', '--exclude-standard', '-z', ':/']).toString();
    // A name that ends in a slash is another repository.
    const input = untracked
      .split('\0')
      .filter((path) => /[^/]$/.test(path))
      .join('\0');
    const add = ['--literal-pathspecs', 'add', '--intent-to-add', '--pathspec-from-file=-', '--pathspec-file-nul'];
    if (input) git(project, add, { env, input });
    return read({ env });
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

/** All that changed since the work left `ref`, committed or not, or what changed in a range `A..B`. */
export function diffSince(project: string, ref: string): string {
  // An unset variable in a script would otherwise compare HEAD with itself, and pass any change.
  if (/^\s*($|\.\.)/.test(ref))
    throw new InputError({
      cause: `"${ref}" names no commit to compare with`,
      remedy: 'Name one, such as origin/main.',
    });
  const [from, to] = ref.split(/\.{2,3}/).map((name) => resolveCommit(project, name || 'HEAD')) as [string, string?];
  if (to) return diffOf(project, ['--merge-base', from, to, '--']);
  return withNewFiles(project, (options) => diffOf(project, ['--merge-base', from, '--'], options));
}
