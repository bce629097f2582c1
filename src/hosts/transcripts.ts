import { statSync } from 'node:fs';
import { tryParseJson } from '../json.js';
import type { TranscriptCall } from '../routing/spend.js';
import { readLineBatches } from '../storage/lines.js';

export type TranscriptReader = (file: string) => Promise<TranscriptCall[]>;

/** The rows of a transcript that mention usage. Hosts delete old transcripts and leave half-written lines. */
export async function* readUsageRows<Row>(file: string): AsyncGenerator<Row> {
  if (!statSync(file, { throwIfNoEntry: false })?.isFile()) return;
  for await (const batch of readLineBatches(file)) {
    for (const { bytes } of batch) {
      const row = bytes.includes('"usage"') && tryParseJson<Row>(bytes.toString().trim());
      if (row) yield row;
    }
  }
}

/** A count from a file that another program wrote. */
export function asCount(value: unknown): number {
  return typeof value === 'number' && value > 0 ? value : 0;
}
