import { existsSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { InputError } from '../../problems.js';
import { WITHOUT_BUILD_OUTPUT } from '../build-output.js';
import { foldersOf, joinRecords, onDisk } from '../exact/names.js';
import type { GitRepository } from '../exact/repository.js';
import { type FileSnapshot, SUBMODULE } from '../exact/snapshot.js';
import { realPath, within } from '../paths.js';
import type { NamedCommit } from './copies.js';

/** What a call would discard. The lists hold paths or globs, absolute or from its folder; `:/` is everything. */
export interface Loss {
  /** Uncommitted changes to tracked files, staged or not. */
  tracked?: string[];
  untracked?: string[];
  /** Ignored files, but for build output. */
  ignored?: string[];
  /** All three, and any repository inside, as a recursive delete or `git clean -ff` takes them. */
  deleted?: string[];
  /** The commit of a forced checkout or reset, whose files overwrite untracked ones. */
  checkout?: string;
  stashes?: boolean;
  /** Branches that are deleted or moved. */
  branches?: string[];
}

export interface FilesAtRisk {
  /** Some may turn out to be just as the index has them. */
  paths: Set<string>;
  /** Those whose version in the index is in no commit. */
  staged: Set<string>;
  /** Those that may differ from the index. */
  edited: Set<string>;
  /** Tracked files that go too. Git has them, but with them a deleted folder comes back whole. */
  alsoDeleted: string[];
  /** Those that git has committed before, watches and stores as they are. Any other file may be a secret. */
  shareable: Set<string>;
}

/** Filters that give back exactly what they were given. */
const LOSSLESS_FILTER = /^(?:lfs|git-crypt.*)$/;
const NO_FILTER = /^(?:unspecified|unset)$/;

function nestedRepository(path: string): InputError {
  return new InputError({ cause: `${path.replace(/\/$/, '')} is a git repository of its own` });
}

/** A path as a pathspec from the top. Git lists nothing for one that it cannot see into, so those are refused. */
function pathspecOf(root: string, cwd: string, typed: string): string {
  if (typed.startsWith(':/')) return typed;
  const named = resolve(cwd, typed);
  const followsLink = /\/\.?$/.test(typed) || named === resolve(cwd);
  const path = within(root, followsLink ? realPath(named) : join(realPath(dirname(named)), basename(named)));
  if (path === undefined) throw new InputError({ cause: `${typed} is outside the repository` });
  if (path.split('/').includes('.git')) throw new InputError({ cause: `${typed} is git's own data` });
  const nested = foldersOf(path).find((folder) => existsSync(join(root, folder, '.git')));
  if (nested) throw nestedRepository(nested);
  return path === '.' ? ':/' : `:(top)${path}`;
}

/** The tracked files that git was told not to look at. */
function flagged(listing: string[]): string[] {
  return listing.filter((record) => /^[a-zS]/.test(record)).map((record) => record.slice(2));
}

/** The files with no filter, and those with one that may hide part of what they hold. */
function byFilter(repository: GitRepository, paths: string[]): { plain: string[]; hiding: string[] } {
  const fields =
    paths.length > 0
      ? repository.records(['check-attr', '-z', '--stdin', 'filter'], { input: joinRecords(paths) })
      : [];
  const filterOf = (at: number): string => fields[at * 3 + 2] ?? '';
  return {
    plain: paths.filter((_, at) => NO_FILTER.test(filterOf(at))),
    hiding: paths.filter((_, at) => ![NO_FILTER, LOSSLESS_FILTER].some((kind) => kind.test(filterOf(at)))),
  };
}

export function filesAtRisk(
  repository: GitRepository,
  cwd: string,
  loss: Loss,
  index: FileSnapshot['files'],
): FilesAtRisk {
  const specsOf = (paths: string[] = []): string[] => paths.map((path) => pathspecOf(repository.folder, cwd, path));
  const list = (specs: string[], command: string, ...args: string[]): string[] =>
    specs.length === 0 ? [] : repository.records([command, '-z', ...args, '--', ...specs]);
  const untrackedIn = (specs: string[]): string[] => list(specs, 'ls-files', '--others', '--exclude-standard');
  const othersIn = (specs: string[]): string[] => list(specs, 'ls-files', '--others', ...WITHOUT_BUILD_OUTPUT);

  const deleted = specsOf(loss.deleted);
  const deletedTracked = list(deleted, 'ls-files');
  const deletedOthers = [...untrackedIn(deleted), ...othersIn(deleted)];
  const isCheckedOut = (path: string): boolean =>
    index.get(path)?.mode === SUBMODULE && existsSync(onDisk(repository.folder, `${path}/.git`));
  const nested = deletedOthers.find((path) => path.endsWith('/')) ?? deletedTracked.find(isCheckedOut);
  if (nested) throw nestedRepository(nested);

  const tracked = [...specsOf(loss.tracked), ...deleted];
  const head = tracked.length > 0 ? repository.head() : undefined;
  const differing = ['diff-index', '--cached', '--name-only', '--no-renames'] as const;
  const staged = head ? list(tracked, ...differing, head) : list(tracked, 'ls-files');
  const { plain, hiding } = byFilter(repository, deletedTracked);
  const unwatched = new Set(flagged(list(tracked, 'ls-files', '-v')));
  const edited = [...list(tracked, 'diff-files', '--name-only', '--ignore-submodules'), ...unwatched, ...hiding];
  const overwritten = loss.checkout
    ? list(tracked, ...differing, '--diff-filter=D', '--end-of-options', loss.checkout)
    : [];
  // These lie where a tracked file or its folder would be put back.
  const killed = list(tracked, 'ls-files', '--killed');
  const notIgnored = new Set(untrackedIn(specsOf(loss.ignored)));
  const ignored = othersIn(specsOf(loss.ignored)).filter((path) => !notIgnored.has(path));
  const others = [...deletedOthers, ...untrackedIn(specsOf(loss.untracked)), ...ignored, ...overwritten, ...killed];
  const paths = [...staged, ...edited, ...others.filter((path) => !path.endsWith('/'))];
  const added = new Set(head && staged.length > 0 ? list(tracked, ...differing, '--diff-filter=A', head) : staged);
  const committed = [...paths, ...plain].filter((path) => index.has(path) && !added.has(path) && !unwatched.has(path));
  const shareable = new Set(byFilter(repository, committed).plain);
  return { paths: new Set(paths), staged: new Set(staged), edited: new Set(edited), alsoDeleted: plain, shareable };
}

function namedCommits(lines: readonly string[]): NamedCommit[] {
  return lines.map((line) => ({ commit: line.slice(0, line.indexOf(' ')), name: line.slice(line.indexOf(' ') + 1) }));
}

/** Newest first. */
export function listStashes(repository: GitRepository): NamedCommit[] {
  return namedCommits(repository.lines(['stash', 'list', '--format=%H %gs']));
}

export function listBranches(repository: GitRepository): NamedCommit[] {
  return namedCommits(repository.lines(['for-each-ref', '--format=%(objectname) %(refname:lstrip=2)', 'refs/heads/']));
}

/** Those of the named branches with commits that no other branch or tag holds. */
export function unmergedBranches(repository: GitRepository, names: readonly string[]): NamedCommit[] {
  const others = [...names.map((name) => `--exclude=${name}`), '--branches', '--tags', '--remotes'];
  return listBranches(repository).filter(
    ({ name, commit }) => names.includes(name) && repository.text(['rev-list', '-1', commit, '--not', ...others]),
  );
}
