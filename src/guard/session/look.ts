import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { isByProduct } from '../../actions/places.js';
import type { ChangedFile } from '../../grading/change.js';
import { examineFile } from '../../grading/file-facts.js';
import type { GradingRules } from '../../grading/rules.js';
import type { FileFacts } from '../../grading/task.js';
import { within } from '../../storage/paths.js';
import type { Look, Place } from '../events.js';
import type { TaskState, WorkFile } from '../task.js';
import { changedFiles, MOST_FILES, mostTelling, UNKNOWN_FILES } from '../work.js';
import { ABSENT, type Copies, stampOf, touchedAt, type Version, versionOf, versionOnDisk } from './copies.js';
import { type Listing, readBlobs, type TreeChanges, treeChanges } from './tree.js';

export type Listings = Record<string, Listing | undefined>;

export interface Lookout {
  rules: GradingRules;
  copies: Copies;
  /** By repository, the files that differ from HEAD, if they have been listed already. */
  listings?: Listings;
  locate(path: string): Place[];
  /** The files that the calls of other sessions have written since then. */
  writtenByOthers(since: number): WorkFile[];
}

function factsOf(rules: GradingRules, path: string, before: Version, after: Version): FileFacts {
  const status: ChangedFile['status'] = before.id === ABSENT ? 'added' : after.id === ABSENT ? 'deleted' : 'modified';
  const sides = [before, after];
  if (sides.some(({ bytes }) => bytes?.includes(0))) return examineFile(rules, { path, status, binary: true });
  const isSeen = sides.every(({ id, bytes }) => bytes || id === ABSENT);
  const edit = { before: before.bytes?.toString() ?? '', after: after.bytes?.toString() ?? '' };
  return examineFile(rules, { path, status, edits: isSeen ? [edit] : undefined });
}

/** A worktree is removed once its work is merged, so its files were not taken back. */
function isWorktreeGone(file: string, path: string): boolean {
  const top = file.slice(0, -path.length);
  return top !== '' && join(top, path) === file && !existsSync(top);
}

/** Whether a look must ask git. Commands that only file work can lose sight of the task's files, but add none. */
export function needsGit({ window, files, debt }: TaskState): boolean {
  return window !== undefined && (window.editsSince !== undefined || files.length > 0 || debt !== undefined);
}

/** One look at the disk: what the task's files hold now, and which others its commands have changed. */
class DiskLook {
  moved = false;
  /** A repository comes before any that it lies in. */
  private readonly trees: TreeChanges[];
  private readonly blobs = new Map<string, Buffer>();

  constructor(
    private readonly lookout: Lookout,
    private readonly task: TaskState,
  ) {
    const { since = 0, reflogs = {} } = (needsGit(task) && task.window) || {};
    this.trees = Object.entries(reflogs)
      .flatMap(([top, reflog]) => treeChanges(top, since, reflog, lookout.listings?.[top]) ?? [])
      .sort((a, b) => b.top.length - a.top.length);
  }

  /** Outside git, each script is taken to have changed something. */
  unknownFiles(): WorkFile[] {
    const { window, files } = this.task;
    const earlier = files.filter(({ path }) => path === UNKNOWN_FILES.path);
    if (window?.script === undefined || this.trees.length === Object.keys(window.reflogs).length) return earlier;
    const stamp = `${window.script}`;
    this.moved ||= earlier[0]?.stamp !== stamp;
    return [{ ...UNKNOWN_FILES, stamp }];
  }

  /** A file is the task's if it was touched while the task's commands ran, and no other session wrote it last. */
  newcomers(): WorkFile[] {
    const { lookout, task } = this;
    const { window } = task;
    if (!window?.editsSince) return [];
    const { editsSince } = window;
    const known = new Set(task.files.map(({ file }) => file));
    const touched = this.trees.flatMap(({ top, dirty, untracked, committed, shelved }) =>
      [...new Set([...dirty, ...committed.keys(), ...shelved.keys()])]
        // A folder named "build" or "out" may hold code, if git tracks it and no build wrote it.
        .filter((path) => !isByProduct(lookout.rules, path) || (window.script !== undefined && !untracked.has(path)))
        .map((path) => ({ path, file: join(top, path) }))
        .filter(({ file }) => !known.has(file) && touchedAt(file) >= editsSince),
    );
    const others = touched.length > 0 ? lookout.writtenByOthers(editsSince) : [];
    const isOthers = (file: string): boolean =>
      others.some((each) => each.file === file && (each.calls?.length || each.stamp === stampOf(file)));
    const own = touched.filter(({ file }) => !isOthers(file));
    return mostTelling(lookout.rules, own).map(({ path, file }) => {
      const isOwn = lookout.locate(file).some((place) => place.own);
      return { path, file, own: isOwn || undefined, inert: false, hits: [] };
    });
  }

  /** Reads, with one process for each repository, all that git must supply for these files. */
  fetchBlobs(files: readonly WorkFile[]): void {
    for (const tree of this.trees) {
      const wanted = files
        .filter((file) => this.inGit(file)?.tree === tree)
        .flatMap((file) => [...(file.base ? [] : this.baseNames(file)), ...this.shelfNames(file)]);
      for (const [name, blob] of readBlobs(tree.top, wanted)) this.blobs.set(`${tree.top}:${name}`, blob);
    }
  }

  private inGit({ file }: WorkFile): { tree: TreeChanges; path: string } | undefined {
    return this.trees.flatMap((tree) => {
      const path = file && within(tree.top, file);
      return path ? { tree, path } : [];
    })[0];
  }

  private blobOf(file: WorkFile, name: string): Buffer | undefined {
    return this.blobs.get(`${this.inGit(file)?.tree.top}:${name}`);
  }

  private baseNames(file: WorkFile): string[] {
    const { tree, path } = this.inGit(file) ?? {};
    return tree && path ? [`${tree.committed.get(path) ?? tree.head}:${path}`] : [];
  }

  private shelfNames(file: WorkFile): string[] {
    const { tree, path } = this.inGit(file) ?? {};
    return tree && path && !tree.dirty.has(path) ? (tree.shelved.get(path) ?? []).map((id) => `${id}:${path}`) : [];
  }

  /** A file that no call wrote began as git has it, or as an earlier look left it. The nearer of the two is right. */
  private baseOf(file: WorkFile, now: Version): Version {
    const { rules, copies } = this.lookout;
    if (file.base) return copies.read(file.base);
    const [name] = this.baseNames(file);
    const inGit = name ? versionOf(this.blobOf(file, name)) : { id: 'unknown' };
    const earlier = this.task.versions?.[file.file ?? ''];
    if (!earlier || inGit.id === now.id) return inGit;
    const seen = copies.read(earlier);
    const distance = (base: Version): number => factsOf(rules, file.path, base, now).lines ?? Number.POSITIVE_INFINITY;
    return seen.id === now.id || distance(seen) < distance(inGit) ? seen : inGit;
  }

  /** A file that nothing has touched stays as the calls described it, so a write that the disk does not show counts. */
  refresh(entry: WorkFile): WorkFile {
    const { file, path } = entry;
    const stamp = file && stampOf(file);
    if (!file || entry.report || stamp === entry.stamp) return entry;
    const { rules, copies } = this.lookout;
    const shelf = this.shelfNames(entry).flatMap((name) => this.blobOf(entry, name) ?? [])[0];
    const inGit = this.inGit(entry);
    // Work that was committed earlier is still work when the agent has moved to another branch.
    const leftBehind = !shelf && entry.differs && inGit?.tree.switchedBranch && !inGit.tree.dirty.has(inGit.path);
    if (leftBehind || isWorktreeGone(file, path)) return { ...entry, stamp };
    const now = shelf ? versionOf(shelf) : versionOnDisk(file);
    const base = this.baseOf(entry, now);
    const differs = base.id !== now.id && now.id !== 'folder';
    // Calls have outdated the verdicts already, unless a round has begun since. Every round begins with a look.
    this.moved ||= now.id !== (entry.version ?? base.id);
    this.moved ||= !!entry.shelved && !!inGit?.tree.dirty.has(inGit.path);
    const facts = differs ? factsOf(rules, path, base, now) : {};
    const keeps = inGit !== undefined || !/^(?:\/|\w:)/.test(path);
    const [baseId, version] = [base, now].map((each) => (keeps ? copies.keep(file, each) : each.id));
    return { ...entry, ...facts, base: baseId, version, stamp, differs, shelved: shelf && true, calls: undefined };
  }
}

/** A file that was moved as it is counts by its names, and not by its length. */
function pairRenames(files: readonly WorkFile[]): WorkFile[] {
  const ids = (side: 'base' | 'version', other: 'base' | 'version'): Set<string | undefined> =>
    new Set(files.flatMap((file) => (file.differs && file[other] === ABSENT ? [file[side]] : [])));
  const [deleted, added] = [ids('base', 'version'), ids('version', 'base')];
  return files.map((file) => {
    const isMoved = file.version === ABSENT ? added.has(file.base) : file.base === ABSENT && deleted.has(file.version);
    return isMoved ? { ...file, lines: 0, hits: [] } : file;
  });
}

export function lookAt(lookout: Lookout, task: TaskState): Look {
  const look = new DiskLook(lookout, task);
  const named = task.files.filter(({ path }) => path !== UNKNOWN_FILES.path);
  const all = [...named, ...look.unknownFiles(), ...look.newcomers()];
  const owed = task.debt?.files ?? [];
  look.fetchBlobs([...all, ...owed]);
  const refreshed = pairRenames(all.map((file) => look.refresh(file)));
  const { moved } = look;
  const debtFiles = owed.map((file) => look.refresh(file));
  // Taking back the work of an earlier task is no new work.
  const undoes = ({ file, version }: WorkFile): boolean =>
    owed.some((each) => each.file === file && version && each.base === version);
  const kept = refreshed.filter((file) => !undoes(file) && (file.written || changedFiles([file]).length > 0));
  const seen = [...refreshed, ...debtFiles].flatMap(({ file, version }) => (file && version ? [[file, version]] : []));
  const versions = Object.fromEntries([...Object.entries(task.versions ?? {}), ...seen].slice(-MOST_FILES));
  return { files: mostTelling(lookout.rules, kept), debtFiles, versions, moved };
}
