import type { TranscriptCall } from '../../routing/spend.js';
import type { Usage } from '../../routing/usage.js';
import { asCount, readUsageRows } from '../transcripts.js';

interface SessionEntry {
  id?: string;
  timestamp?: string;
  message?: {
    role?: string;
    model?: string;
    usage?: Partial<Usage> & { cost?: { total?: number } };
  };
}

/** The model calls of a Pi session, on every branch: an abandoned branch was paid for too. */
export async function readPiCalls(file: string): Promise<TranscriptCall[]> {
  const calls: TranscriptCall[] = [];
  for await (const { id, timestamp, message } of readUsageRows<SessionEntry>(file)) {
    if (message?.role !== 'assistant' || !message.usage) continue;
    const { input, output, cacheRead, cacheWrite, cost } = message.usage;
    calls.push({
      // Entry ids are short, and a fork copies them with their times.
      id: `${id} ${timestamp}`,
      at: Date.parse(`${timestamp}`),
      model: `${message.model}`,
      usage: {
        input: asCount(input),
        output: asCount(output),
        cacheRead: asCount(cacheRead),
        cacheWrite: asCount(cacheWrite),
      },
      // Pi writes 0 for a model whose price it does not know.
      usd: asCount(cost?.total) || undefined,
    });
  }
  return calls;
}
