import { join } from 'node:path';
import { isByProduct } from '../../actions/places.js';
import type { ChangedFile } from '../../grading/change.js';
import { examineFile } from '../../grading/file-facts.js';
import type { GradingRules } from '../../grading/rules.js';
import type { FileFacts } from '../../grading/task.js';
import { within } from '../../storage/paths.js';
import type { Look, Place } from '../events.js';
import type { TaskState, Window, WorkFile } from '../task.js';
import { changedFiles, MOST_FILES, mostTelling, UNKNOWN_FILES } from '../work.js';
import { ABSENT, type Copies, stampOf, touchedAt, type Version, versionOf, versionOnDisk } from './copies.js';
import { readBlobs, type TreeChanges, treeChanges } from './tree.js';

export interface Lookout {
  rules: GradingRules;
  copies: Copies;
  /** The files that differ from HEAD, if they have been listed already. */
  dirty?: Set<string>;
  locate(path: string): Place[];
  /** The files that the calls of other sessions have written since then. */
  writtenByOthers(since: number): Set<string | undefined>;
}

function factsOf(rules: GradingRules, path: string, before: Version, after: Version): FileFacts {
  const status: ChangedFile['status'] = before.id === ABSENT ? 'added' : after.id === ABSENT ? 'deleted' : 'modified';
  const sides = [before, after];
  if (sides.some(({ bytes }) => bytes?.includes(0))) return examineFile(rules, { path, status, binary: true });
  const isSeen = sides.every(({ id, bytes }) => bytes || id === ABSENT);
  const edit = { before: before.bytes?.toString() ?? '', after: after.bytes?.toString() ?? '' };
  return examineFile(rules, { path, status, edits: isSeen ? [edit] : undefined });
}

/** One look at the disk: what the task's files hold now, and which others its commands have changed. */
class DiskLook {
  moved = false;
  private readonly window?: Window;
  private readonly tree?: TreeChanges;
  private blobs = new Map<string, Buffer>();

  constructor(
    private readonly lookout: Lookout,
    private readonly task: TaskState,
  ) {
    this.window = task.window;
    this.tree = task.window && treeChanges(task.window, lookout.dirty);
  }

  /** A file is the task's if it was touched while the task's commands ran, and no other session wrote it. */
  newcomers(): WorkFile[] {
    const { window, tree, lookout, task } = this;
    if (!window) return [];
    if (!tree) {
      this.moved ||= !!window.script;
      const isNew = window.script && !task.files.some(({ path }) => path === UNKNOWN_FILES.path);
      return isNew ? [UNKNOWN_FILES] : [];
    }
    const known = new Set(task.files.map(({ file }) => file));
    const touched = [...new Set([...tree.dirty, ...tree.committed.keys(), ...tree.shelved.keys()])]
      .map((path) => ({ path, file: join(window.top, path) }))
      .filter(
        ({ path, file }) => !known.has(file) && !isByProduct(lookout.rules, path) && touchedAt(file) >= window.since,
      );
    const others = touched.length > 0 ? lookout.writtenByOthers(window.since) : new Set();
    const own = touched.filter(({ file }) => !others.has(file));
    return mostTelling(lookout.rules, own).map(({ path, file }) => {
      const isOwn = lookout.locate(file).some((place) => place.own);
      return { path, file, own: isOwn || undefined, inert: false, hits: [] };
    });
  }

  /** Reads, with one process, all that git must supply for these files. */
  fetchBlobs(files: readonly WorkFile[]): void {
    const wanted = files.flatMap((file) => [...(file.base ? [] : this.baseNames(file)), ...this.shelfNames(file)]);
    if (this.window && this.tree) this.blobs = readBlobs(this.window.top, wanted);
  }

  private gitPath({ file }: WorkFile): string | undefined {
    return this.tree && this.window && file ? within(this.window.top, file) : undefined;
  }

  private baseNames(file: WorkFile): string[] {
    const path = this.gitPath(file);
    return path ? [`${this.tree?.committed.get(path) ?? 'HEAD'}:${path}`] : [];
  }

  private shelfNames(file: WorkFile): string[] {
    const path = this.gitPath(file);
    return path && !this.tree?.dirty.has(path) ? (this.tree?.shelved.get(path) ?? []).map((id) => `${id}:${path}`) : [];
  }

  /** A file that no call wrote began as git has it, or as an earlier look left it. The nearer of the two is right. */
  private baseOf(file: WorkFile, now: Version): Version {
    const { rules, copies } = this.lookout;
    if (file.base) return copies.read(file.base);
    const [name] = this.baseNames(file);
    const inGit = name ? versionOf(this.blobs.get(name)) : { id: 'unknown' };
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
    const shelf = this.shelfNames(entry).find((name) => this.blobs.has(name));
    // Work that was committed earlier is still work when the agent has moved to another branch.
    const leftBehind =
      !shelf && entry.differs && this.tree?.switchedBranch && !this.tree.dirty.has(this.gitPath(entry) ?? '');
    if (leftBehind) return { ...entry, stamp };
    const now = shelf ? versionOf(this.blobs.get(shelf)) : versionOnDisk(file);
    const base = this.baseOf(entry, now);
    const differs = base.id !== now.id && now.id !== 'folder';
    // Calls have outdated the verdicts already, unless a round has begun since. Every round begins with a look.
    this.moved ||= now.id !== (entry.version ?? base.id);
    const facts = differs ? factsOf(rules, path, base, now) : {};
    const keeps = within(this.window?.top ?? '', file) !== undefined || !/^(?:\/|\w:)/.test(path);
    const [baseId, version] = [base, now].map((each) => (keeps ? copies.keep(file, each) : each.id));
    return { ...entry, ...facts, base: baseId, version, stamp, differs, calls: undefined };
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
  const all = [...task.files, ...look.newcomers()];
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
