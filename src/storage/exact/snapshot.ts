import { constants, lstatSync, readlinkSync, type Stats, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { foldersOf, joinRecords, onDisk } from './names.js';
import { type GitRepository, withTemporaryFolder } from './repository.js';

// Git's index and checkout convert line ends, run filters and drop most permissions. Nothing here goes through them.

export const LINK = constants.S_IFLNK;
export const SUBMODULE = 0o160000;
const VERSION = 1;

export interface StoredFile {
  /** The type and all permissions of a file, as `stat` gives them; or `LINK`, or `SUBMODULE`. */
  mode: number;
  /** The blob of its bytes, or of a link's target. */
  object: string;
}

export interface FileSnapshot {
  files: Map<string, StoredFile>;
  /** The permissions of folders. One that is not listed has the usual ones. */
  folders: Map<string, number>;
}

/** What a commit's message adds to its tree. Only the permissions that do not follow from `umask` are listed. */
interface Details<Note> {
  version: number;
  umask: number;
  modes: [path: string, mode: number][];
  folders: [path: string, permissions: number][];
  note: Note;
}

export function isSameFile(a: StoredFile | undefined, b: StoredFile | undefined): boolean {
  return a?.object === b?.object && a?.mode === b?.mode;
}

export function submodulesIn(files: FileSnapshot['files']): string[] {
  return [...files].flatMap(([path, { mode }]) => (mode === SUBMODULE ? path : []));
}

export function isRegular(mode: number): boolean {
  return (mode & constants.S_IFMT) === constants.S_IFREG;
}

export function gitMode(mode: number): number {
  return isRegular(mode) ? constants.S_IFREG | (mode & 0o100 ? 0o755 : 0o644) : mode;
}

/** The mode that git would give the file. */
export function usualMode(mode: number, umask: number = process.umask()): number {
  return isRegular(mode) ? constants.S_IFREG | ((mode & 0o100 ? 0o777 : 0o666) & ~umask) : mode;
}

/** The files and links among `paths`, and the folders on their way. What lies behind a link is not there. */
export function statFiles(
  root: string,
  paths: Iterable<string>,
): { found: Map<string, Stats> } & Pick<FileSnapshot, 'folders'> {
  const [found, folders] = [new Map<string, Stats>(), new Map<string, number>()];
  const stat = (path: string): Stats | undefined => lstatSync(onDisk(root, path), { throwIfNoEntry: false });
  const isFolder = (path: string): boolean => {
    const stats = folders.has(path) ? undefined : stat(path);
    if (stats?.isDirectory()) folders.set(path, stats.mode & 0o7777);
    return folders.has(path);
  };
  for (const path of paths) {
    const stats = foldersOf(path).every(isFolder) ? stat(path) : undefined;
    if (stats?.isFile() || stats?.isSymbolicLink()) found.set(path, stats);
  }
  return { found, folders };
}

function quoted(path: Buffer): string {
  const escaped = (byte: string): string => `\\${byte.charCodeAt(0).toString(8).padStart(3, '0')}`;
  return `"${path.toString('latin1').replace(/[^ -~]|["\\]/g, escaped)}"\n`;
}

/** These paths as they are on the disk. With `store: false` they can be compared, but not written again. */
export function takeSnapshot(
  repository: GitRepository,
  root: string,
  paths: Iterable<string>,
  { store = true } = {},
): FileSnapshot {
  const { found, folders } = statFiles(root, paths);
  if (found.size === 0) return { files: new Map(), folders };
  const objects = withTemporaryFolder((spare) => {
    const sources = [...found].map(([path, stats], at) => {
      if (stats.isFile()) return onDisk(root, path);
      // Git would follow the link, so it is given a file that holds the target.
      writeFileSync(onDisk(spare, String(at)), readlinkSync(onDisk(root, path), 'buffer'));
      return onDisk(spare, String(at));
    });
    const args = ['hash-object', ...(store ? ['-w'] : []), '--no-filters', '--stdin-paths'];
    return repository.lines(args, { input: sources.map(quoted).join('') });
  });
  const files = [...found].map(
    ([path, stats], at) => [path, { mode: stats.isFile() ? stats.mode : LINK, object: objects[at] as string }] as const,
  );
  return { files: new Map(files), folders };
}

function writeTree(repository: GitRepository, files: FileSnapshot['files']): string {
  // The index takes entries in linear time only if they come in order.
  const entries = [...files]
    .sort(([a], [b]) => (a < b ? -1 : 1))
    .map(([path, { mode, object }]) => `${gitMode(mode).toString(8)} ${object}\t${path}`);
  return withTemporaryFolder((spare) => {
    const env = { GIT_INDEX_FILE: join(spare, 'index') };
    repository.run(['update-index', '-z', '--index-info'], { env, input: joinRecords(entries) });
    return repository.text(['write-tree'], { env });
  });
}

export interface CommitOptions {
  /** One line. */
  subject: string;
  parents?: readonly string[];
  /** Any JSON, which `noteIn` gives back. */
  note?: unknown;
}

/** Stores a snapshot as a commit on no branch, and returns its id. */
export function commitSnapshot(
  repository: GitRepository,
  { files, folders }: FileSnapshot,
  options: CommitOptions,
): string {
  const { subject, parents = [], note } = options;
  const umask = process.umask();
  const implied = new Set([...files.keys()].flatMap(foldersOf));
  const details: Details<unknown> = {
    version: VERSION,
    umask,
    modes: [...files].flatMap(([path, { mode }]) => (mode === usualMode(mode, umask) ? [] : [[path, mode]])),
    folders: [...folders].filter(([path, permissions]) => !implied.has(path) || permissions !== (0o777 & ~umask)),
    note,
  };
  const signature = `tiergate <tiergate@localhost> ${Math.floor(Date.now() / 1000)} +0000`;
  const header = [
    `tree ${writeTree(repository, files)}`,
    ...[...new Set(parents)].map((parent) => `parent ${parent}`),
    `author ${signature}`,
    `committer ${signature}`,
  ];
  const input = `${header.join('\n')}\n\n${subject}\n\n${JSON.stringify(details)}\n`;
  return repository.text(['hash-object', '-w', '-t', 'commit', '--stdin'], { input });
}

function detailsIn<Note>(message: string): Details<Note> | undefined {
  const line = message.trimEnd().split('\n').at(-1) ?? '';
  return line.startsWith(`{"version":${VERSION},`) ? JSON.parse(line) : undefined;
}

/** The note in the message of a snapshot's commit. */
export function noteIn<Note>(message: string): Note | undefined {
  return detailsIn<Note>(message)?.note;
}

/** The entries of a tree, or with no tree those of the index, with git's own modes. */
export function listEntries(repository: GitRepository, tree?: string): FileSnapshot['files'] {
  const records = repository.records(tree ? ['ls-tree', '-r', '-z', tree] : ['ls-files', '--stage', '-z']);
  return new Map(
    records.map((record) => {
      const [, mode = '', object = '', path = ''] = /^(\d+) (?:\w+ )?(\w{40,})[^\t]*\t(.*)$/s.exec(record) ?? [];
      return [path, { mode: Number.parseInt(mode, 8), object }];
    }),
  );
}

/** What `commitSnapshot` stored. Any other object gives nothing. */
export function loadSnapshotAt(repository: GitRepository, commit: string): FileSnapshot | undefined {
  const details = detailsIn(repository.text(['cat-file', '-p', commit]));
  if (!details) return undefined;
  const [files, modes] = [listEntries(repository, commit), new Map(details.modes)];
  for (const [path, file] of files) file.mode = modes.get(path) ?? usualMode(file.mode, details.umask);
  const usual = [...files.keys()].flatMap(foldersOf).map((path) => [path, 0o777 & ~details.umask] as const);
  return { files, folders: new Map([...usual, ...details.folders]) };
}
