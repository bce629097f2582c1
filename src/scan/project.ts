import { closeSync, constants, openSync, readdirSync, readSync, realpathSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { git } from '../storage/git.js';
import { within } from '../storage/paths.js';
import { MEBIBYTE } from '../storage/text.js';
import { isRepository } from '../storage/workspace.js';

/** What `scan` reads of a project. */
export interface ScannedProject {
  /** From the project's root, with `/`, in order. */
  paths: string[];
  /** The start of a text file, or all of it. A binary file, a link and a file that cannot be read give nothing. */
  read(path: string, whole?: boolean): string | undefined;
  /** The subjects of the latest commits. */
  subjects: string[];
  /** The default branch, or the names that it may have. */
  defaultBranches: string[];
}

/** Imports and definitions stand near the top of a file. */
const START_BYTES = 8 * 1024;
const MOST_COMMITS = 300;
const NO_LINK_NO_WAIT = constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK;

function walk(project: string, folder: string): string[] {
  return readdirSync(join(project, folder), { withFileTypes: true }).flatMap((entry) => {
    if (entry.name === '.git' || entry.name === 'node_modules') return [];
    return entry.isDirectory() ? walk(project, `${folder}${entry.name}/`) : folder + entry.name;
  });
}

function readerOf(project: string): ScannedProject['read'] {
  const root = realpathSync(project);
  const buffer = Buffer.alloc(MEBIBYTE);
  const isInside = new Map<string, boolean>();
  return (path, whole) => {
    try {
      // Git still lists the files of a folder that has since become a link.
      const folder = dirname(join(root, path));
      if (!isInside.has(folder)) isInside.set(folder, realpathSync.native(folder) === folder);
      if (!isInside.get(folder)) return undefined;
      const file = openSync(join(root, path), NO_LINK_NO_WAIT);
      try {
        const bytes = buffer.subarray(0, readSync(file, buffer, { length: whole ? MEBIBYTE : START_BYTES }));
        return bytes.includes(0) ? undefined : bytes.toString();
      } finally {
        closeSync(file);
      }
    } catch {
      return undefined;
    }
  };
}

/** Reads the files under `folder`, which is the project or a part of it. */
export function openProject(project: string, folder: string): ScannedProject {
  const read = readerOf(project);
  const part = within(project, folder);
  const usualDefaults = ['main', 'master'];
  if (!isRepository(project))
    return { paths: walk(project, part ? `${part}/` : '').sort(), read, subjects: [], defaultBranches: usualDefaults };
  const ask = (separator: string, ...args: string[]): string[] =>
    git(project, ['--literal-pathspecs', ...args])
      .toString()
      .split(separator)
      .filter(Boolean);
  const listed = ask('\0', 'ls-files', '-z', '--cached', '--others', '--exclude-standard', '--', part || '.');
  const log = [
    'log',
    '--no-merges',
    '--no-show-signature',
    '--format=%s',
    `-${MOST_COMMITS}`,
    '--ignore-missing',
    'HEAD',
  ];
  const remoteHead = ask('\n', 'for-each-ref', '--format=%(symref:lstrip=3)', 'refs/remotes/origin/HEAD');
  const local = ask('\n', 'branch', '--list', '--format=%(refname:short)', ...usualDefaults);
  return {
    paths: [...new Set(listed)].sort(),
    read,
    subjects: ask('\n', ...log, '--'),
    defaultBranches: [remoteHead, local].find((names) => names.length > 0) ?? usualDefaults,
  };
}
