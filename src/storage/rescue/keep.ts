import { constants } from 'node:fs';
import { plural } from '../../format.js';
import { InputError } from '../../problems.js';
import { sum } from '../../statistics.js';
import { foldersOf } from '../exact/names.js';
import { GitRepository } from '../exact/repository.js';
import { gitMode, listEntries, SUBMODULE, statFiles, takeSnapshot } from '../exact/snapshot.js';
import { MEBIBYTE } from '../text.js';
import { filesAtRisk, type Loss, listStashes, unmergedBranches } from './at-risk.js';
import { type Contents, storeCopy } from './copies.js';
import { privateRepository } from './private.js';

const MOST_FILES = 10_000;
const MOST_BYTES = 100 * MEBIBYTE;
const KNOWN_TIPS = 50;

export type Keeping =
  | { status: 'kept'; id: string; summary: string; folder: string }
  | { status: 'nothing' }
  | { status: 'cannot'; cause: string };

function repositoryAt(cwd: string): GitRepository {
  try {
    return new GitRepository(new GitRepository(cwd).text(['rev-parse', '--show-toplevel']));
  } catch {
    throw new InputError({ cause: `git finds no repository at ${cwd}` });
  }
}

function measure({ folder }: GitRepository, paths: Iterable<string>): { count: number; bytes: number; fits: boolean } {
  const sizes = [...statFiles(folder, paths).found.values()].map(({ size }) => size);
  const [count, bytes] = [sizes.length, sum(sizes)];
  return { count, bytes, fits: count <= MOST_FILES && bytes <= MOST_BYTES };
}

/** A file enters the user's repository only if it is shareable, and anyone on the machine may read it already. */
function storeFiles(
  repository: GitRepository,
  paths: Iterable<string>,
  shareable: Set<string>,
): Pick<Contents, 'working' | 'withheld'> {
  const { folder } = repository;
  const { found, folders } = statFiles(folder, paths);
  const isOpen = (path: string): boolean =>
    shareable.has(path) &&
    [found.get(path)?.mode, ...foldersOf(path).map((each) => folders.get(each))].every(
      (mode = 0) => mode & constants.S_IROTH,
    );
  const secret = [...found.keys()].filter((path) => !isOpen(path));
  return {
    working: takeSnapshot(repository, folder, [...found.keys()].filter(isOpen)),
    withheld: secret.length > 0 ? takeSnapshot(privateRepository(repository), folder, secret) : undefined,
  };
}

function copyFiles(repository: GitRepository, cwd: string, loss: Loss): Contents {
  const { folder } = repository;
  const index = listEntries(repository);
  const { paths, staged, edited, alsoDeleted, shareable } = filesAtRisk(repository, cwd, loss, index);
  const { count, bytes, fits } = measure(repository, paths);
  if (!fits) {
    const limit = `${MOST_FILES} files or ${MOST_BYTES / MEBIBYTE} MiB`;
    throw new InputError({
      cause: `it is too large (${plural(count, 'file')}, ${Math.ceil(bytes / MEBIBYTE)} MiB; a copy holds ${limit})`,
    });
  }
  const working = takeSnapshot(repository, folder, paths, { store: false });
  const isAsIndexed = (path: string): boolean => {
    const [file, entry] = [working.files.get(path), index.get(path)];
    return file !== undefined && file.object === entry?.object && gitMode(file.mode) === entry.mode;
  };
  const onlyStaged = [...index].filter(
    ([path, { mode }]) => staged.has(path) && edited.has(path) && mode !== SUBMODULE && !isAsIndexed(path),
  );
  for (const path of edited) if (!staged.has(path) && isAsIndexed(path)) working.files.delete(path);
  const changed = [...working.files.keys()];
  const whole = new Set(changed.length > 0 ? [...changed, ...alsoDeleted] : []);
  const kept = measure(repository, whole).fits ? whole : changed;
  return { folder, ...storeFiles(repository, kept, shareable), staged: new Map(onlyStaged), bytes };
}

function newestCommits(repository: GitRepository): string[] {
  const newest = ['--sort=-committerdate', `--count=${KNOWN_TIPS}`, '--format=%(objectname)'];
  return [repository.head() ?? [], repository.lines(['for-each-ref', ...newest, 'refs/heads', 'refs/remotes'])].flat();
}

/** Keeps an exact copy of what a call in `cwd` would discard, for `tiergate rescue`. `label` names the call. */
export function keepCopy(cwd: string, loss: Loss, label: string): Keeping {
  try {
    const repository = repositoryAt(cwd);
    const files = copyFiles(repository, cwd, loss);
    const stashes = loss.stashes ? listStashes(repository) : [];
    const branches = loss.branches ? unmergedBranches(repository, loss.branches) : [];
    if (!files.working.files.size && !files.withheld && !files.staged?.size && !stashes.length && !branches.length)
      return { status: 'nothing' };
    const contents = { ...files, stashes, branches, known: newestCommits(repository) };
    return { status: 'kept', folder: repository.folder, ...storeCopy(repository, contents, label) };
  } catch (error) {
    return { status: 'cannot', cause: (error as Error).message };
  }
}
