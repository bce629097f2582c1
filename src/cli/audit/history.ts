import type { Command } from 'commander';
import { type History, type HistoryQuery, readHistory } from '../../audit/io/history.js';
import { parseSince } from '../../audit/since.js';
import type { Policy } from '../../policy/policy.js';
import { printNote } from '../io.js';
import { describeDamage, withProgress } from './progress.js';

export interface PeriodOptions {
  /** Epoch milliseconds. */
  since?: number;
}

export function withSince(command: Command): Command {
  const help = 'only what happened since a date (2026-09-01, UTC) or in a span (24h, 7d, 4w)';
  return command.option('--since <when>', help, (text) => parseSince(text, Date.now()));
}

/** Reads the records with progress on a terminal, and names what was skipped. */
export async function readHistoryAloud(policy: Policy, query: HistoryQuery): Promise<History> {
  const history = await withProgress((onProgress) => readHistory(policy, { ...query, onProgress }));
  describeDamage(history.damaged).forEach(printNote);
  return history;
}
