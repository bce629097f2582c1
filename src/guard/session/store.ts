import { chmodSync, existsSync, mkdirSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { tryParseJson } from '../../json.js';
import { namesIn } from '../../storage/folder.js';
import { readJournal, updateJournal } from '../../storage/journal.js';
import { isLink } from '../../storage/links.js';
import { makeLocalDir } from '../../storage/workspace.js';
import type { GuardEntry } from '../ledger-entries.js';
import type { TaskState } from '../task.js';
import { Copies } from './copies.js';
import { gitFolderOf } from './tree.js';
import { upgradeTask } from './upgrade.js';

const FORMAT_VERSION = 1;
const FOLDER = 'sessions';
const DAY_MS = 24 * 60 * 60 * 1000;
const KEPT_MS = 30 * DAY_MS;
const COPIES_KEPT_MS = 3 * DAY_MS;
const LONGEST_NAME = 160;

export type SessionKey = Pick<GuardEntry, 'host' | 'session'>;

export interface StoredSession extends SessionKey {
  task: TaskState;
  watch?: true;
}

function nameOf({ host, session }: SessionKey): string {
  return `${host}-${Buffer.from(session).toString('hex').slice(-LONGEST_NAME)}.jsonl`;
}

/** A folder that `git clean` leaves alone: inside the repository's git folder, if the local state lies in one. */
function lastingFolder(localDir: string, name: string): string {
  for (let folder = localDir; dirname(folder) !== folder; folder = dirname(folder)) {
    const gitFolder = gitFolderOf(folder);
    if (gitFolder) return join(gitFolder, 'tiergate', name);
  }
  return join(localDir, name);
}

/** Creates the folder. Among the local state, it throws rather than follow a link. */
function makeLastingFolder(localDir: string, name: string): string {
  const folder = lastingFolder(localDir, name);
  if (folder === join(localDir, name)) makeLocalDir(localDir, name);
  else mkdirSync(folder, { recursive: true });
  chmodSync(folder, 0o700);
  return folder;
}

export function copiesIn(localDir: string): Copies {
  return new Copies(lastingFolder(localDir, 'copies'), () => makeLastingFolder(localDir, 'copies'));
}

function spareOf(localDir: string, key: SessionKey): string {
  return join(lastingFolder(localDir, 'spares'), nameOf(key));
}

/** Keeps a second copy of a session that has something to lose, so that wiping the local state forgets no gate. */
function keepSpare(localDir: string, stored: StoredSession): void {
  const spare = spareOf(localDir, stored);
  const { tier, debt, words } = stored.task;
  if (tier < 'T2' && words.tier < 'T2' && !debt && !existsSync(spare)) return;
  try {
    makeLastingFolder(localDir, 'spares');
    writeFileSync(`${spare}.${process.pid}`, JSON.stringify({ v: FORMAT_VERSION, value: stored }), { mode: 0o600 });
    renameSync(`${spare}.${process.pid}`, spare);
  } catch {
    // The git folder may be read-only. The session itself is stored all the same.
  }
}

function readSpare(file: string): StoredSession | undefined {
  const spare = existsSync(file)
    ? tryParseJson<{ v: number; value: StoredSession }>(readFileSync(file, 'utf8'))
    : undefined;
  return spare?.v === FORMAT_VERSION ? spare.value : undefined;
}

function opened(stored: StoredSession | undefined): StoredSession | undefined {
  return stored && { ...stored, task: upgradeTask(stored.task) };
}

export function readSession(localDir: string, key: SessionKey): StoredSession | undefined {
  return opened(readJournal(join(localDir, FOLDER, nameOf(key)), FORMAT_VERSION)) ?? readSpare(spareOf(localDir, key));
}

export function updateSession<Result>(
  localDir: string,
  key: SessionKey,
  update: (current: StoredSession | undefined) => { value?: StoredSession; result: Result },
): Result {
  let changed: StoredSession | undefined;
  const file = join(makeLocalDir(localDir, FOLDER), nameOf(key));
  const result = updateJournal<StoredSession, Result>(file, FORMAT_VERSION, (stored) => {
    const next = update(opened(stored) ?? readSpare(spareOf(localDir, key)));
    changed = JSON.stringify(next.value) === JSON.stringify(stored) ? undefined : next.value;
    return next;
  });
  if (changed) keepSpare(localDir, changed);
  return result;
}

function filesIn(folder: string): { file: string; changed: number }[] {
  return namesIn(folder).map((name) => {
    const file = join(folder, name);
    return { file, changed: statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? 0 };
  });
}

/** The sessions that changed after `since`, newest first. */
export function listSessions(localDir: string, since = 0): StoredSession[] {
  return filesIn(join(localDir, FOLDER))
    .filter(({ changed }) => changed > since)
    .sort((a, b) => b.changed - a.changed)
    .flatMap(({ file }) => opened(readJournal(file, FORMAT_VERSION)) ?? []);
}

/** When a session of this host last changed, or 0 if none is kept. */
export function lastChange(localDir: string, host: string): number {
  const own = filesIn(join(localDir, FOLDER)).filter(({ file }) => basename(file).replace(/-[^-]*$/, '') === host);
  return own.reduce((last, { changed }) => Math.max(last, changed), 0);
}

/** What lies behind a link is not ours to delete. */
function isOwn(localDir: string, folder: string): boolean {
  return !isLink(folder) && !(dirname(folder) === localDir && [localDir, dirname(localDir)].some(isLink));
}

export function forgetSession(localDir: string, key: SessionKey): void {
  rmSync(join(localDir, FOLDER, nameOf(key)), { force: true });
  if (isOwn(localDir, lastingFolder(localDir, 'spares'))) rmSync(spareOf(localDir, key), { force: true });
}

export function forgetOldSessions(localDir: string, now: number): void {
  const files = [join(localDir, FOLDER), lastingFolder(localDir, 'spares')]
    .filter((folder) => isOwn(localDir, folder))
    .flatMap(filesIn);
  for (const { file, changed } of files) if (changed < now - KEPT_MS) rmSync(file, { force: true });
  // Copies are many, so they are swept once a day, and not at the start of every session.
  const copies = lastingFolder(localDir, 'copies');
  const swept = join(copies, 'swept');
  if (!existsSync(copies) || !isOwn(localDir, copies) || isLink(swept)) return;
  if ((statSync(swept, { throwIfNoEntry: false })?.mtimeMs ?? 0) > now - DAY_MS) return;
  for (const { file, changed } of filesIn(copies)) if (changed < now - COPIES_KEPT_MS) rmSync(file, { force: true });
  writeFileSync(swept, `${now}`);
}
