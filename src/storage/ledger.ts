import { appendFileSync, existsSync, readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import type { Problem } from '../problems.js';
import { readLineBatches } from './lines.js';
import { MEBIBYTE } from './text.js';
import { makeLocalDir } from './workspace.js';

const LEDGER_VERSION = 1;
const ROTATE_BYTES = 64 * MEBIBYTE;

/** The folder, inside the ledger's, that holds old files compressed. */
export const ARCHIVE = 'archive';

/** Each writer has its own files, so that a reader skips what it does not need. */
export type LedgerStream = 'guard' | 'gateway' | 'recovery';

export interface LedgerEntry {
  /** Epoch milliseconds. */
  at: number;
}

export interface LedgerQuery {
  since?: number;
  onDamage?: (problem: Problem) => void;
}

function dayOf(at: number): string {
  return new Date(at).toISOString().slice(0, 10);
}

/** The names that start with `prefix`, oldest first: `gateway-2027-01-31.jsonl`, then `gateway-2027-01-31_00001.jsonl`. */
export function ledgerFiles(folder: string, prefix: string): string[] {
  return (existsSync(folder) ? readdirSync(folder) : []).filter((name) => name.startsWith(prefix)).sort();
}

/** Files are never renamed, so writers and readers need no lock. */
function fileToAppend(folder: string, stem: string): string {
  const newest = ledgerFiles(folder, stem).findLast((name) => name.endsWith('.jsonl')) ?? `${stem}.jsonl`;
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
  appendFileSync(fileToAppend(makeLocalDir(localDir, 'ledger'), `${stream}-${dayOf(last.at)}`), text);
}

/** A stream's entries in batches, oldest file first. A damaged line is reported and skipped, as is the archive. */
export async function* readLedger<Entry extends LedgerEntry>(
  localDir: string,
  stream: LedgerStream,
  { since = 0, onDamage }: LedgerQuery = {},
): AsyncGenerator<Entry[]> {
  const folder = join(localDir, 'ledger');
  const first = `${stream}-${dayOf(since)}`;
  const wantedIn = (place: string): string[] => ledgerFiles(place, `${stream}-`).filter((name) => name >= first);
  const archive = join(folder, ARCHIVE);
  const archived = wantedIn(archive).length;
  if (archived > 0) {
    const remedy = 'To count them, unpack them with gunzip into the folder above.';
    onDamage?.({ file: archive, cause: `holds ${archived} older ${stream} files, which are not read`, remedy });
  }
  for (const name of wantedIn(folder)) {
    const file = join(folder, name);
    for await (const batch of readLineBatches(file)) {
      const entries: Entry[] = [];
      for (const { line, bytes } of batch) {
        const text = bytes.toString().trim();
        if (!text) continue;
        const entry = parseEntry<Entry>(text);
        if (!entry) onDamage?.({ file, line, cause: `not a version ${LEDGER_VERSION} ledger entry; skipped` });
        else if (entry.at >= since) entries.push(entry);
      }
      yield entries;
    }
  }
}

function parseEntry<Entry extends LedgerEntry>(text: string): Entry | undefined {
  try {
    const entry = JSON.parse(text);
    return entry.v === LEDGER_VERSION && typeof entry.at === 'number' ? entry : undefined;
  } catch {
    return undefined;
  }
}
