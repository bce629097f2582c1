import { appendFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { tryParseJson } from '../json.js';
import { InputError, type Problem } from '../problems.js';
import { namesIn } from './folder.js';
import { readLineBatches } from './lines.js';
import { removeLink } from './links.js';
import { MEBIBYTE } from './text.js';
import { makeLocalDir } from './workspace.js';

const LEDGER_VERSION = 1;
const LAST_DATE = 8.64e15;
const ROTATE_BYTES = 64 * MEBIBYTE;

/** The folder, inside the ledger's, that holds old files compressed. */
export const ARCHIVE = 'archive';

/** Each writer has its own files, so that a reader skips what it does not need. */
export type LedgerStream = 'guard' | 'gateway' | 'recovery' | 'run';

export interface LedgerEntry {
  /** Epoch milliseconds. */
  at: number;
}

export interface LedgerQuery<Entry = LedgerEntry> {
  since?: number;
  /** An entry that fails this is damaged. */
  isSound?: (entry: Entry) => boolean;
  onDamage?: (problem: Problem) => void;
}

function dayOf(at: number): string {
  return new Date(at).toISOString().slice(0, 10);
}

/**
 * The names that start with `prefix`, oldest first: `gateway-2027-01-31.jsonl`, then `gateway-2027-01-31_00001.jsonl`.
 * A copy that someone left beside a file has another ending, and is not counted a second time.
 */
export function ledgerFiles(folder: string, prefix: string, ending = /-\d\d(_\d+)?\.jsonl$/): string[] {
  return namesIn(folder)
    .filter((name) => name.startsWith(prefix) && ending.test(name))
    .sort();
}

/** Files are never renamed, so writers and readers need no lock. */
function fileToAppend(folder: string, stem: string): string {
  const newest = ledgerFiles(folder, stem).at(-1) ?? `${stem}.jsonl`;
  const file = join(folder, newest);
  if ((statSync(file, { throwIfNoEntry: false })?.size ?? 0) < ROTATE_BYTES) return file;
  const part = Number(/_(\d+)\.jsonl$/.exec(newest)?.[1] ?? 0) + 1;
  return join(folder, `${stem}_${String(part).padStart(5, '0')}.jsonl`);
}

/** One append, which the system keeps whole among concurrent writers. The file changes each UTC day, and at 64 MiB. */
export function appendLedger<Entry extends LedgerEntry>(
  localDir: string,
  stream: LedgerStream,
  entries: readonly Entry[],
): void {
  const last = entries.at(-1);
  if (!last) return;
  // The newline comes first, so that a line torn by a full disk cannot spoil the next one.
  const text = entries.map((entry) => `\n${JSON.stringify({ v: LEDGER_VERSION, ...entry })}`).join('');
  const file = fileToAppend(makeLocalDir(localDir, 'ledger'), `${stream}-${dayOf(last.at)}`);
  removeLink(file);
  appendFileSync(file, text);
}

function parseEntry<Entry extends LedgerEntry>(text: string): Entry | undefined {
  const entry = tryParseJson<Entry & { v?: unknown }>(text);
  return entry?.v === LEDGER_VERSION && typeof entry.at === 'number' && entry.at <= LAST_DATE ? entry : undefined;
}

/** Damaged lines are reported once for the file, as there may be any number of them. */
async function* readFile<Entry extends LedgerEntry>(
  file: string,
  { since = 0, isSound, onDamage }: LedgerQuery<Entry>,
): AsyncGenerator<Entry[]> {
  let [firstDamaged, damaged] = [0, 0];
  try {
    for await (const batch of readLineBatches(file)) {
      const entries: Entry[] = [];
      for (const { line, bytes } of batch) {
        const text = bytes.toString().trim();
        if (!text) continue;
        const entry = parseEntry<Entry>(text);
        if (!entry || isSound?.(entry) === false) {
          firstDamaged ||= line;
          damaged++;
        } else if (entry.at >= since) entries.push(entry);
      }
      yield entries;
    }
  } catch (error) {
    if (!(error instanceof InputError) || !onDamage) throw error;
    for (const problem of error.problems) onDamage(problem);
  }
  const others = damaged > 1 ? `, nor are ${damaged - 1} more in this file` : '';
  if (damaged > 0)
    onDamage?.({ file, line: firstDamaged, cause: `not a version ${LEDGER_VERSION} ledger entry${others}` });
}

/** A stream's entries in batches, oldest file first. What cannot be read is reported and skipped, as is the archive. */
export async function* readLedger<Entry extends LedgerEntry>(
  localDir: string,
  stream: LedgerStream,
  query: LedgerQuery<Entry> = {},
): AsyncGenerator<Entry[]> {
  const folder = join(localDir, 'ledger');
  const archive = join(folder, ARCHIVE);
  const inPeriod = (name: string): boolean => name >= `${stream}-${dayOf(query.since ?? 0)}`;
  const archived = ledgerFiles(archive, `${stream}-`, /\.gz$/).filter(inPeriod).length;
  if (archived > 0) {
    const remedy = 'To count them, unpack them with gunzip into the folder above.';
    query.onDamage?.({ file: archive, cause: `holds ${archived} older ${stream} files, which are not read`, remedy });
  }
  for (const name of ledgerFiles(folder, `${stream}-`).filter(inPeriod)) yield* readFile(join(folder, name), query);
}
