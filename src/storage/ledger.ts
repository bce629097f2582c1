import { appendFileSync, existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import type { Problem } from '../problems.js';
import { readLineBatches } from './lines.js';
import { makeLocalDir } from './workspace.js';

const LEDGER_VERSION = 1;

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

/** One append, which the system keeps whole among concurrent writers. The file changes each UTC day. */
export function appendLedger<Entry extends LedgerEntry>(
  localDir: string,
  stream: LedgerStream,
  entries: readonly Entry[],
): void {
  const last = entries.at(-1);
  if (!last) return;
  // The newline comes first, so that a line torn by a full disk cannot spoil the next one.
  const text = entries.map((entry) => `\n${JSON.stringify({ v: LEDGER_VERSION, ...entry })}`).join('');
  appendFileSync(join(makeLocalDir(localDir, 'ledger'), `${stream}-${dayOf(last.at)}.jsonl`), text);
}

/** A stream's entries in batches, oldest file first. A damaged line is reported and skipped. */
export async function* readLedger<Entry extends LedgerEntry>(
  localDir: string,
  stream: LedgerStream,
  { since = 0, onDamage }: LedgerQuery = {},
): AsyncGenerator<Entry[]> {
  const folder = join(localDir, 'ledger');
  const first = `${stream}-${dayOf(since)}`;
  const names = existsSync(folder) ? readdirSync(folder).sort() : [];
  for (const name of names.filter((each) => each.startsWith(`${stream}-`) && each >= first)) {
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
