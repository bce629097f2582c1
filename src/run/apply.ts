import { chmodSync, lstatSync, mkdirSync, readdirSync, renameSync, rmdirSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join, posix } from 'node:path';
import { fileError } from '../storage/text.js';
import { type Change, changesBetween, exportFiles, lineageOf, withFilesAsTheyAre } from './trees.js';

const ABSENT = '000000';
const EXECUTABLE = '100755';
const SYMLINK = '120000';
const REPOSITORY = '160000';

/** The path, or the first part of it, that is on disk as something other than a folder. Links are not followed. */
function fileOnTheWay(project: string, path: string): string | undefined {
  return lineageOf(path).find(
    (part) => lstatSync(join(project, part), { throwIfNoEntry: false })?.isDirectory() === false,
  );
}

/** The files that would have to go for a new one to be written here, ignored ones included. */
function filesInTheWay(project: string, path: string): string[] {
  const file = fileOnTheWay(project, path);
  if (file !== undefined) return [file];
  if (!lstatSync(join(project, path), { throwIfNoEntry: false })) return [];
  return readdirSync(join(project, path)).flatMap((name) => filesInTheWay(project, `${path}/${name}`));
}

function remove(project: string, path: string): void {
  rmSync(join(project, path));
  for (let folder = posix.dirname(path); folder !== '.'; folder = posix.dirname(folder)) {
    if (readdirSync(join(project, folder)).length > 0 || join(project, folder) === process.cwd()) return;
    rmdirSync(join(project, folder));
  }
}

/** Git knows only whether a file is executable, so a private file would otherwise become readable by all. */
function keptPermissions(permissions: number, { mode, oldMode }: Change): number {
  if (mode === oldMode) return permissions;
  return mode === EXECUTABLE ? permissions | ((permissions & 0o444) >> 2) : permissions & ~0o111;
}

function moveIn(project: string, staged: string, change: Change): void {
  const target = join(project, change.path);
  const old = lstatSync(target, { throwIfNoEntry: false });
  if (old?.isDirectory()) rmSync(target, { recursive: true });
  if (old?.isFile() && change.mode !== SYMLINK) chmodSync(staged, keptPermissions(old.mode, change));
  mkdirSync(dirname(target), { recursive: true });
  renameSync(staged, target);
}

/**
 * Every file is first written in full elsewhere, and then renamed into place. So whenever this is cut short, each file
 * is wholly old or wholly new; `git apply` would have deleted all the old ones first.
 */
function write(project: string, staging: string, result: string, changes: readonly Change[]): void {
  const written = changes.filter(({ mode }) => mode !== ABSENT);
  const files = join(staging, 'files');
  try {
    mkdirSync(files, { recursive: true });
    writeFileSync(join(staging, '.gitignore'), '*\n');
    exportFiles(project, result, pathsOf(written), files);
    for (const { path, mode } of changes) if (mode === ABSENT) remove(project, path);
    for (const change of written) moveIn(project, join(files, change.path), change);
  } catch (error) {
    const { dest, path = project } = error as { dest?: string; path?: string };
    throw fileError(dest ?? path, error);
  } finally {
    rmSync(staging, { recursive: true, force: true });
  }
}

function pathsOf(changes: readonly Change[]): string[] {
  return changes.map(({ path }) => path);
}

/**
 * Brings the user's files from `seed` to `result`. If they have since changed a file that the result changes, nothing
 * is written, and the reason is returned. Files that are already as the result has them are left, so applying again
 * after a crash finishes the job and repeats nothing.
 */
export function applyResult(project: string, seed: string, result: string): string | undefined {
  // Inside the project, as a rename cannot cross file systems.
  const staging = join(project, `.tiergate-incoming-${result.slice(0, 12)}`);
  rmSync(staging, { recursive: true, force: true });
  const wanted = changesBetween(project, seed, result);
  const nested = wanted.find(({ mode, oldMode }) => [mode, oldMode].includes(REPOSITORY));
  if (nested) return `it changes ${nested.path}, which is a git repository of its own`;
  const misnamed = wanted.find(({ path }) => path.includes('\ufffd'));
  if (misnamed) return `the name of ${misnamed.path} is not UTF-8`;

  const isFile = (path: string): boolean => fileOnTheWay(project, path) === path;
  const current = withFilesAsTheyAre(project, seed, pathsOf(wanted), isFile);
  const edited = new Set(pathsOf(changesBetween(project, seed, current)));
  const pending = changesBetween(project, current, result);
  const clashes = pathsOf(pending).filter((path) => edited.has(path));
  if (clashes.length > 0) return `it would replace your own version of ${clashes.join(', ')}`;
  const removed = new Set(pathsOf(pending.filter(({ mode }) => mode === ABSENT)));
  const displaced = pathsOf(pending.filter(({ oldMode }) => oldMode === ABSENT))
    .flatMap((path) => filesInTheWay(project, path))
    .find((path) => !removed.has(path));
  if (displaced) return `it would remove your ${displaced}`;
  write(project, staging, result, pending);
  return undefined;
}
