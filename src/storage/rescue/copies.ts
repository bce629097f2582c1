import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { plural } from '../../format.js';
import { GitRepository } from '../exact/repository.js';
import { commitSnapshot, type FileSnapshot, noteIn, type StoredFile } from '../exact/snapshot.js';
import { MEBIBYTE } from '../text.js';
import { isRepository, makeLocalDir, type Workspace } from '../workspace.js';

const REFS = 'refs/tiergate/rescue/';
const UNDO_FOLDER = 'undo.git';
const KEPT_MS = 30 * 24 * 60 * 60 * 1000;
const MOST_COPIES = 500;
const MOST_BYTES = 1024 * MEBIBYTE;
const LONGEST_LABEL = 200;

export interface NamedCommit {
  name: string;
  commit: string;
}

/** What a copy holds besides its files. */
export interface CopyNote {
  at: number;
  /** The command or task that it was kept before. */
  label: string;
  /** The top of the worktree that it was made in. */
  folder: string;
  bytes: number;
  summary: string;
  stashes: NamedCommit[];
  branches: NamedCommit[];
  /** The newest commits of the time. What they do not hold is newer work. */
  known: string[];
  /** What `run` wrote in place of the files. Only that is replaced, or removed if the copy has no such file. */
  written?: [path: string, file: StoredFile][];
}

export interface Copy extends CopyNote {
  id: string;
  commit: string;
  repository: GitRepository;
}

export interface Contents extends Partial<Pick<CopyNote, 'stashes' | 'branches' | 'known' | 'written'>> {
  folder: string;
  working: FileSnapshot;
  staged?: FileSnapshot['files'];
  bytes: number;
}

/** The two folders of a copy's tree. */
export const WORKING = 'files/';
export const STAGED = 'staged/';

function withPrefix<Value>(prefix: string, entries: Iterable<[string, Value]>): [string, Value][] {
  return [...entries].map(([path, value]) => [prefix + path, value]);
}

function copiesIn(repository: GitRepository): Copy[] {
  return repository
    .lines(['for-each-ref', '--format=%(refname:lstrip=3) %(objectname) %(body)', REFS])
    .flatMap((line) => {
      const [id = '', commit = ''] = line.split(' ', 2);
      const note = noteIn<CopyNote>(line.slice(id.length + commit.length + 2));
      return note ? [{ ...note, id, commit, repository }] : [];
    });
}

function newestFirst(copies: Copy[]): Copy[] {
  return copies.sort((a, b) => b.at - a.at);
}

/** Drops the copies that leave no room for a new one, or are too old. */
function makeRoom(repository: GitRepository, { at: now, bytes: needed }: CopyNote): void {
  let total = needed;
  const dropped = newestFirst(copiesIn(repository)).filter(({ at, bytes }, rank) => {
    total += bytes;
    return now - at > KEPT_MS || rank + 1 >= MOST_COPIES || total > MOST_BYTES;
  });
  repository.deleteRefs(dropped.map(({ id }) => REFS + id));
  // Git collects the garbage of the user's repository by itself, but never runs in ours.
  if (dropped.length > 0 && repository.folder.endsWith(UNDO_FOLDER)) repository.run(['prune', '--expire=1.hour.ago']);
}

export function storeCopy(repository: GitRepository, contents: Contents, label: string): Pick<Copy, 'id' | 'summary'> {
  const { working, staged = new Map(), stashes = [], branches = [], known = [], written, bytes, folder } = contents;
  const paths = new Set([...working.files.keys(), ...staged.keys(), ...new Map(written).keys()]);
  const summary = [
    paths.size > 0 && plural(paths.size, 'file'),
    stashes.length > 0 && plural(stashes.length, 'stash', 'stashes'),
    branches.length > 0 && plural(branches.length, 'branch', 'branches'),
  ]
    .filter(Boolean)
    .join(', ');
  const shortLabel = label
    .slice(0, LONGEST_LABEL)
    .replace(/[\s\p{Cc}]+/gu, ' ')
    .trim();
  const note: CopyNote = {
    at: Date.now(),
    label: shortLabel,
    folder,
    bytes,
    summary,
    stashes,
    branches,
    known,
    written,
  };
  const snapshot = {
    files: new Map([...withPrefix(WORKING, working.files), ...withPrefix<StoredFile>(STAGED, staged)]),
    folders: new Map(withPrefix(WORKING, working.folders)),
  };
  const parents = [...stashes, ...branches].map(({ commit }) => commit);
  const commit = commitSnapshot(repository, snapshot, { subject: `Kept before: ${shortLabel}`, parents, note });
  const id = commit.slice(0, 8);
  makeRoom(repository, note);
  repository.run(['update-ref', REFS + id, commit]);
  return { id, summary };
}

/** Holds the files that `run` replaced. They stay out of the user's repository, which may store them encrypted. */
export function undoRepository(localDir: string, objectFormat?: string): GitRepository {
  return GitRepository.bare(join(makeLocalDir(localDir), UNDO_FOLDER), objectFormat);
}

/** A repository's worktrees share its refs, so a copy goes back to its own for as long as that is one of them. */
function savedCopies(project: string): Copy[] {
  const repository = new GitRepository(project);
  const worktrees = repository.lines(['worktree', 'list', '--porcelain']);
  return copiesIn(repository).map((copy) => {
    const folder = worktrees.includes(`worktree ${copy.folder}`) && isRepository(copy.folder) ? copy.folder : project;
    return { ...copy, folder, repository: new GitRepository(folder) };
  });
}

export function listCopies({ project, localDir }: Workspace): Copy[] {
  const undoing = existsSync(join(localDir, UNDO_FOLDER)) ? copiesIn(undoRepository(localDir)) : [];
  const saved = isRepository(project) ? savedCopies(project) : [];
  return newestFirst([...saved, ...undoing.map((copy) => ({ ...copy, folder: project }))]);
}
