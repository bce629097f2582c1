import { rmSync, statSync } from 'node:fs';
import { basename, join } from 'node:path';
import { namesIn } from '../../storage/folder.js';
import { readJournal, updateJournal } from '../../storage/journal.js';
import { makeLocalDir } from '../../storage/workspace.js';
import type { GuardEntry } from '../ledger-entries.js';
import type { TaskState } from '../task.js';

const FORMAT_VERSION = 1;
const FOLDER = 'sessions';
const KEPT_MS = 30 * 24 * 60 * 60 * 1000;
const LONGEST_NAME = 160;

export type SessionKey = Pick<GuardEntry, 'host' | 'session'>;

export interface StoredSession extends SessionKey {
  task: TaskState;
  watch?: true;
}

function nameOf({ host, session }: SessionKey): string {
  return `${host}-${Buffer.from(session).toString('hex').slice(-LONGEST_NAME)}.jsonl`;
}

export function readSession(localDir: string, key: SessionKey): StoredSession | undefined {
  return readJournal(join(localDir, FOLDER, nameOf(key)), FORMAT_VERSION);
}

export function updateSession<Result>(
  localDir: string,
  key: SessionKey,
  update: (current: StoredSession | undefined) => { value?: StoredSession; result: Result },
): Result {
  return updateJournal(join(makeLocalDir(localDir, FOLDER), nameOf(key)), FORMAT_VERSION, update);
}

function sessionFiles(localDir: string): { file: string; changed: number }[] {
  const folder = join(localDir, FOLDER);
  return namesIn(folder).map((name) => {
    const file = join(folder, name);
    return { file, changed: statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? 0 };
  });
}

/** The sessions that changed after `since`, newest first. */
export function listSessions(localDir: string, since = 0): StoredSession[] {
  return sessionFiles(localDir)
    .filter(({ changed }) => changed > since)
    .sort((a, b) => b.changed - a.changed)
    .flatMap(({ file }) => readJournal<StoredSession>(file, FORMAT_VERSION) ?? []);
}

/** When a session of this host last changed, or 0 if none is kept. */
export function lastChange(localDir: string, host: string): number {
  const own = sessionFiles(localDir).filter(({ file }) => basename(file).replace(/-[^-]*$/, '') === host);
  return own.reduce((last, { changed }) => Math.max(last, changed), 0);
}

export function forgetSession(localDir: string, key: SessionKey): void {
  rmSync(join(localDir, FOLDER, nameOf(key)), { force: true });
}

export function forgetOldSessions(localDir: string, now: number): void {
  for (const { file, changed } of sessionFiles(localDir)) if (changed < now - KEPT_MS) rmSync(file, { force: true });
}
