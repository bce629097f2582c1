import { existsSync, realpathSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import type { GradingRules } from '../../grading/rules.js';
import { realPath, within } from '../../storage/paths.js';
import type { Workspace } from '../../storage/workspace.js';
import type { Disk, Place } from '../events.js';
import type { WorkFile } from '../task.js';
import { type Copies, stampOf, touchedAt, versionOnDisk } from './copies.js';
import { type Listings, lookAt } from './look.js';
import { worktreeOf } from './places.js';
import { copiesIn, listSessions, type SessionKey } from './store.js';
import { reflogSize } from './tree.js';

/** The clock of a file system may lag the system's by a tick. */
const CLOCK_TICK_MS = 10;

/** The files of a session's project, as the guard's rules may ask about them. */
export function diskOf(
  { workspace, cwd, host, session }: SessionKey & { workspace: Workspace; cwd: string },
  rules: GradingRules,
  locate: (path: string) => Place[],
  listings?: Listings,
): Disk {
  const copies = (): Copies => copiesIn(workspace.localDir);
  /** The worktree or the nested repository that a folder lies in, or else the project. */
  const topOf = (folder: string): string => {
    const project = realpathSync.native(workspace.project);
    const real = realPath(resolve(cwd, folder));
    for (let inner = real; within(project, inner); inner = dirname(inner))
      if (existsSync(join(inner, '.git'))) return inner;
    return worktreeOf(real) ?? project;
  };
  const writtenByOthers = (since: number): WorkFile[] => {
    const others = listSessions(workspace.localDir, since).filter(
      (each) => each.host !== host || each.session !== session,
    );
    return others.flatMap(({ task }) => task.files.filter(({ written }) => written));
  };
  return {
    stampOf,
    exists: existsSync,
    openWindow(edits, folders = []) {
      const reflogs = Object.fromEntries(['.', ...folders].map(topOf).map((top) => [top, reflogSize(top)]));
      const since = Date.now() - CLOCK_TICK_MS;
      return { since, reflogs, editsSince: edits ? since : undefined };
    },
    beforeWrite(file, { files, window }) {
      const version = versionOnDisk(file);
      const text = version.bytes?.toString();
      if (files.some((each) => each.file === file)) return { text };
      // A command of this task may have changed it already, and then only git knows how it began.
      const top = topOf(dirname(file));
      const mayBeChanged =
        window?.editsSince && top in window.reflogs && text !== undefined && touchedAt(file) >= window.editsSince;
      if (mayBeChanged && reflogSize(top) > 0) return { text, stamp: stampOf(file) };
      const base = within(top, file) === undefined ? version.id : copies().keep(file, version);
      return { text, base, stamp: stampOf(file) };
    },
    look: (task) => lookAt({ rules, copies: copies(), locate, listings, writtenByOthers }, task),
  };
}
