import { plural } from '../../format.js';
import { GitRepository } from '../exact/repository.js';
import { commitSnapshot, type FileSnapshot, loadSnapshotAt, noteIn, type StoredFile } from '../exact/snapshot.js';
import { MEBIBYTE } from '../text.js';
import { isRepository, type Workspace } from '../workspace.js';
import { existingPrivateRepository, privateRepository, readingBoth } from './private.js';

const REFS = 'refs/tiergate/rescue/';
const WITHHELD_REFS = 'refs/tiergate/withheld/';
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
  /** The commit, in the private repository, of the files that are withheld from the user's. */
  withheld?: string;
}

export interface Copy extends CopyNote {
  id: string;
  commit: string;
  repository: GitRepository;
}

export interface Contents extends Partial<Pick<CopyNote, 'stashes' | 'branches' | 'known' | 'written'>> {
  folder: string;
  working: FileSnapshot;
  /** More working files, whose blobs are in the private repository. */
  withheld?: FileSnapshot;
  staged?: FileSnapshot['files'];
  bytes: number;
}

/** The two folders of a copy's tree. */
export const WORKING = 'files/';
export const STAGED = 'staged/';

function withPrefix<Value>(prefix: string, entries: Iterable<[string, Value]>): [string, Value][] {
  return [...entries].map(([path, value]) => [prefix + path, value]);
}

function asWorking({ files, folders }: FileSnapshot): FileSnapshot {
  return { files: new Map(withPrefix(WORKING, files)), folders: new Map(withPrefix(WORKING, folders)) };
}

function joined(...parts: FileSnapshot[]): FileSnapshot {
  return {
    files: new Map(parts.flatMap(({ files }) => [...files])),
    folders: new Map(parts.flatMap(({ folders }) => [...folders])),
  };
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
function makeRoom(user: GitRepository, repository: GitRepository, { at: now, bytes: needed }: CopyNote): void {
  let total = needed;
  const dropped = newestFirst(copiesIn(repository)).filter(({ at, bytes }, rank) => {
    total += bytes;
    return now - at > KEPT_MS || rank + 1 >= MOST_COPIES || total > MOST_BYTES;
  });
  if (dropped.length === 0) return;
  repository.deleteRefs(dropped.map(({ id }) => REFS + id));
  const own = existingPrivateRepository(user);
  own?.deleteRefs(dropped.map(({ id }) => WITHHELD_REFS + id));
  // Git collects the garbage of the user's repository by itself, but never runs in ours.
  own?.run(['prune', '--expire=1.hour.ago']);
}

/** The copy's commit goes into `repository`, which is the user's own or the private one. */
export function storeCopy(repository: GitRepository, contents: Contents, label: string): Pick<Copy, 'id' | 'summary'> {
  const { working, staged = new Map(), stashes = [], branches = [], known = [], written, bytes, folder } = contents;
  const paths = new Set(
    [...working.files, ...(contents.withheld?.files ?? []), ...staged, ...(written ?? [])].map(([path]) => path),
  );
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
  const subject = `Kept before: ${shortLabel}`;
  const own = contents.withheld && privateRepository(repository);
  const withheld = own && commitSnapshot(own, asWorking(contents.withheld as FileSnapshot), { subject });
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
    withheld,
  };
  const snapshot = joined(asWorking(working), {
    files: new Map(withPrefix<StoredFile>(STAGED, staged)),
    folders: new Map(),
  });
  const parents = [...stashes, ...branches].map(({ commit }) => commit);
  const commit = commitSnapshot(repository, snapshot, { subject, parents, note });
  const id = commit.slice(0, 8);
  makeRoom(new GitRepository(folder), repository, note);
  if (withheld) own?.run(['update-ref', WITHHELD_REFS + id, withheld]);
  repository.run(['update-ref', REFS + id, commit]);
  return { id, summary };
}

export function filesOf({ repository, commit, withheld }: Copy): FileSnapshot {
  return joined(...[commit, withheld ?? []].flat().map((part) => loadSnapshotAt(repository, part) as FileSnapshot));
}

/** A repository's worktrees share its refs, so a copy goes back to its own for as long as that is one of them. */
export function listCopies({ project }: Pick<Workspace, 'project'>): Copy[] {
  if (!isRepository(project)) return [];
  const user = new GitRepository(project);
  const own = existingPrivateRepository(user);
  const worktrees = user.lines(['worktree', 'list', '--porcelain']);
  // A mirror brings the refs of copies, but not their withheld files.
  const copies = [user, own ?? []]
    .flat()
    .flatMap(copiesIn)
    .filter(({ withheld }) => own || !withheld);
  return newestFirst(copies).map((copy) => {
    const folder = worktrees.includes(`worktree ${copy.folder}`) && isRepository(copy.folder) ? copy.folder : project;
    return { ...copy, folder, repository: readingBoth(folder, own) };
  });
}
