import { existsSync, readFileSync, statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { git } from '../../storage/git.js';
import type { Window } from '../task.js';

const MOST_COMMITS = 20;
/** Reflog entries of commits that hold new work. A pull, a merge or a rebase brings other people's. */
const OWN_COMMIT = /^(?:commit(?: \((?:amend|initial)\))?|cherry-pick|revert|am):/;

const LONGEST_LISTING_MS = 20_000;
/** The two listings that take time in a large repository. Neither writes to it. */
const TRACKED = [
  '--no-optional-locks',
  'status',
  '--porcelain',
  '-z',
  '-uno',
  '--no-renames',
  '--ignore-submodules=all',
];
const UNTRACKED = ['ls-files', '--others', '--exclude-standard', '-z'];

/** What git knows of the files that may have changed in a window. Paths start at the window's folder. */
export interface TreeChanges {
  /** Files that differ from HEAD, or are untracked. */
  dirty: Set<string>;
  /** For each file that the window committed, the commit that it came from. */
  committed: Map<string, string>;
  /** Files that left the disk in a stash or on another branch, each with the commits that may hold it. */
  shelved: Map<string, string[]>;
  switchedBranch: boolean;
}

interface LogEntry {
  from: string;
  to: string;
  seconds: number;
  message: string;
}

/** The git folder of a repository or a linked worktree, read without starting git. */
export function gitFolderOf(top: string): string | undefined {
  const link = join(top, '.git');
  const entry = statSync(link, { throwIfNoEntry: false });
  if (!entry?.isFile()) return entry && link;
  return resolve(top, readFileSync(link, 'utf8').replace('gitdir:', '').trim());
}

export function reflogSize(top: string): number {
  const folder = gitFolderOf(top);
  return (folder && statSync(join(folder, 'logs/HEAD'), { throwIfNoEntry: false })?.size) || 0;
}

function readLog(file: string, offset = 0): LogEntry[] {
  if ((statSync(file, { throwIfNoEntry: false })?.size ?? 0) <= offset) return [];
  const entries = readFileSync(file)
    .toString('utf8', offset)
    .matchAll(/^([0-9a-f]+) ([0-9a-f]+) .*> (\d+) \S+\t(.*)$/gm);
  return [...entries].map(([, from = '', to = '', seconds, message = '']) => ({
    from,
    to,
    seconds: Number(seconds),
    message,
  }));
}

function names(top: string, args: string[]): string[] {
  return git(top, args, { timeout: LONGEST_LISTING_MS }).toString().split('\0').filter(Boolean);
}

function dirtyIn(tracked: string[], untracked: string[]): Set<string> {
  return new Set([...tracked.map((entry) => entry.slice('XY '.length)), ...untracked]);
}

/** Runs both listings at once, for a caller that has other things to do meanwhile. */
export async function listDirty(top: string): Promise<Set<string> | undefined> {
  const { execFile } = process.getBuiltinModule('node:child_process');
  const options = { cwd: top, timeout: LONGEST_LISTING_MS, maxBuffer: Number.POSITIVE_INFINITY };
  const list = (args: string[]): Promise<string[] | undefined> =>
    new Promise((done) => {
      execFile('git', args, options, (error, output) => done(error ? undefined : output.split('\0').filter(Boolean)));
    });
  const [tracked, untracked] = await Promise.all([list(TRACKED), list(UNTRACKED)]);
  return tracked && untracked && dirtyIn(tracked, untracked);
}

function stashesSince(folder: string, since: number): LogEntry[] {
  const link = join(folder, 'commondir');
  const common = existsSync(link) ? resolve(folder, readFileSync(link, 'utf8').trim()) : folder;
  return readLog(join(common, 'logs/refs/stash')).filter(({ seconds }) => seconds >= Math.floor(since / 1000));
}

/** Asks git for the state of the files, unless that is `listed`, and for each commit and stash that the window made. */
export function treeChanges({ top, since, reflog }: Window, listed?: Set<string>): TreeChanges | undefined {
  const folder = gitFolderOf(top);
  if (!folder) return undefined;
  try {
    const dirty = listed ?? dirtyIn(names(top, TRACKED), names(top, UNTRACKED));
    const moves = readLog(join(folder, 'logs/HEAD'), reflog);
    const lastSwitch = moves.findLastIndex(({ message }) => message.startsWith('checkout:'));
    const changes: TreeChanges = { dirty, committed: new Map(), shelved: new Map(), switchedBranch: lastSwitch >= 0 };
    for (const move of moves.filter(({ message }) => OWN_COMMIT.test(message)).slice(-MOST_COMMITS)) {
      for (const path of names(top, ['diff-tree', '-r', '-z', '--root', '--name-only', '--no-commit-id', move.to])) {
        if (!changes.committed.has(path)) changes.committed.set(path, move.from);
        if (moves.indexOf(move) < lastSwitch) changes.shelved.set(path, [move.to]);
      }
    }
    for (const { to } of stashesSince(folder, since).slice(-MOST_COMMITS)) {
      const stashed = names(top, ['stash', 'show', '-z', '--name-only', '--no-renames', '--include-untracked', to]);
      for (const path of stashed) changes.shelved.set(path, [to, `${to}^3`]);
    }
    return changes;
  } catch {
    // Git is missing, or refuses the folder. The calls are then all that is known.
    return undefined;
  }
}

/** The contents of `COMMIT:PATH` names, from one process. A name that git does not know is left out. */
export function readBlobs(top: string, wanted: readonly string[]): Map<string, Buffer> {
  const blobs = new Map<string, Buffer>();
  const asked = wanted.filter((name) => !name.includes('\n'));
  if (asked.length === 0) return blobs;
  const output = git(top, ['cat-file', '--batch'], { input: `${asked.join('\n')}\n` });
  let at = 0;
  for (const name of asked) {
    const start = output.indexOf('\n', at) + 1;
    const size = /^[0-9a-f]+ \w+ (\d+)\n$/.exec(output.toString('utf8', at, start))?.[1];
    if (size) blobs.set(name, output.subarray(start, start + Number(size)));
    at = size ? start + Number(size) + 1 : start;
  }
  return blobs;
}
