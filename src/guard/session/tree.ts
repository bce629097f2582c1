import { existsSync, readFileSync, statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { git, readObjects } from '../../storage/git.js';

const MOST_COMMITS = 20;
/** Reflog entries of commits that hold new work. A pull, a merge or a rebase brings other people's. */
const OWN_COMMIT = /^(?:commit(?: \((?:amend|initial|merge)\))?|rebase \(continue\)|cherry-pick|revert|am):/;
/** Reflog entries after which the disk may no longer show an earlier commit as it was made. */
const MOVES_ON = /^(?:checkout|pull|merge|rebase)\b/;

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

/** The files of a repository that differ from HEAD. */
export interface Listing {
  tracked: string[];
  untracked: string[];
}

/** What git knows of the files that may have changed in a window. Paths start at `top`. */
export interface TreeChanges {
  top: string;
  dirty: Set<string>;
  untracked: Set<string>;
  /** What a file that is not committed is compared with. During a merge, that is the merge as git made it. */
  head: string;
  /** For each file that the window committed, the commit that it came from. */
  committed: Map<string, string>;
  /** Files that a stash, another branch or a pull has replaced on disk, each with the commits that may hold it. */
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

/** Runs both listings at once, for a caller that has other things to do meanwhile. */
export async function listDirty(top: string): Promise<Listing | undefined> {
  const { execFile } = process.getBuiltinModule('node:child_process');
  const options = { cwd: top, timeout: LONGEST_LISTING_MS, maxBuffer: Number.POSITIVE_INFINITY };
  const list = (args: string[]): Promise<string[] | undefined> =>
    new Promise((done) => {
      execFile('git', args, options, (error, output) => done(error ? undefined : output.split('\0').filter(Boolean)));
    });
  const [tracked, untracked] = await Promise.all([list(TRACKED), list(UNTRACKED)]);
  return tracked && untracked && { tracked, untracked };
}

function stashesSince(folder: string, since: number): LogEntry[] {
  const link = join(folder, 'commondir');
  const common = existsSync(link) ? resolve(folder, readFileSync(link, 'utf8').trim()) : folder;
  return readLog(join(common, 'logs/refs/stash')).filter(({ seconds }) => seconds >= Math.floor(since / 1000));
}

/** Asks git for the state of the files, unless that is `listed`, and for each commit and stash that the window made. */
export function treeChanges(top: string, since: number, reflog: number, listed?: Listing): TreeChanges | undefined {
  const folder = gitFolderOf(top);
  if (!folder) return undefined;
  try {
    const { tracked, untracked } = listed ?? { tracked: names(top, TRACKED), untracked: names(top, UNTRACKED) };
    const moves = readLog(join(folder, 'logs/HEAD'), reflog);
    const has = (name: string): boolean => existsSync(join(folder, name));
    const changes: TreeChanges = {
      top,
      dirty: new Set([...tracked.map((entry) => entry.slice('XY '.length)), ...untracked]),
      untracked: new Set(untracked),
      head: has('MERGE_HEAD') && has('AUTO_MERGE') ? 'AUTO_MERGE' : 'HEAD',
      committed: new Map(),
      shelved: new Map(),
      switchedBranch: moves.some(({ message }) => message.startsWith('checkout:')),
    };
    const lastMove = moves.findLastIndex(({ message }) => MOVES_ON.test(message));
    for (const move of moves.filter(({ message }) => OWN_COMMIT.test(message)).slice(-MOST_COMMITS)) {
      // Of a merge, `-c` lists only the files that neither side had so.
      for (const path of names(top, [
        'diff-tree',
        '-r',
        '-c',
        '-z',
        '--root',
        '--name-only',
        '--no-commit-id',
        move.to,
      ])) {
        if (!changes.committed.has(path)) changes.committed.set(path, move.from);
        if (moves.indexOf(move) < lastMove) changes.shelved.set(path, [move.to]);
        else changes.shelved.delete(path);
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
  for (const [index, object] of readObjects(top, asked).entries()) {
    if (object) blobs.set(asked[index] as string, object.bytes);
  }
  return blobs;
}
