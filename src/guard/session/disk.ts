import { existsSync, realpathSync } from 'node:fs';
import type { GradingRules } from '../../grading/rules.js';
import { within } from '../../storage/paths.js';
import type { Workspace } from '../../storage/workspace.js';
import type { Disk, Place } from '../events.js';
import { Copies, stampOf, touchedAt, versionOnDisk } from './copies.js';
import { lookAt } from './look.js';
import { worktreeOf } from './places.js';
import { copiesFolder, listSessions, type SessionKey } from './store.js';
import { reflogSize } from './tree.js';

/** The clock of a file system may lag the system's by a tick. */
const CLOCK_TICK_MS = 10;

/** The files of a session's project, as the guard's rules may ask about them. */
export function diskOf(
  { workspace, cwd, host, session }: SessionKey & { workspace: Workspace; cwd: string },
  rules: GradingRules,
  locate: (path: string) => Place[],
  dirty?: Set<string>,
): Disk {
  const copies = (): Copies => new Copies(copiesFolder(workspace.localDir));
  const topOf = (): string => realpathSync.native(worktreeOf(cwd) ?? workspace.project);
  const writtenByOthers = (since: number): Set<string | undefined> => {
    const others = listSessions(workspace.localDir, since).filter(
      (each) => each.host !== host || each.session !== session,
    );
    return new Set(others.flatMap(({ task }) => task.files.flatMap(({ file, written }) => (written ? [file] : []))));
  };
  return {
    stampOf,
    exists: existsSync,
    openWindow() {
      const top = topOf();
      return { top, since: Date.now() - CLOCK_TICK_MS, reflog: reflogSize(top) };
    },
    beforeWrite(file, { files, window }) {
      const version = versionOnDisk(file);
      const text = version.bytes?.toString();
      if (files.some((each) => each.file === file)) return { text };
      // A command of this task may have changed it already, and then only git knows how it began.
      const mayBeChanged = window && text !== undefined && touchedAt(file) >= window.since;
      if (mayBeChanged && reflogSize(window.top) > 0) return { text, stamp: stampOf(file) };
      const base = within(topOf(), file) === undefined ? version.id : copies().keep(file, version);
      return { text, base, stamp: stampOf(file) };
    },
    look: (task) => lookAt({ rules, copies: copies(), locate, dirty, writtenByOthers }, task),
  };
}
