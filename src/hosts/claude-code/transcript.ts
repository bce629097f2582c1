import { existsSync } from 'node:fs';
import { join } from 'node:path';
import glob from 'fast-glob';
import { type TranscriptCall, tokensOf } from '../../routing/spend.js';
import { asCount, readUsageRows } from '../transcripts.js';

interface TranscriptRow {
  type?: string;
  uuid?: string;
  timestamp?: string;
  message?: { id?: string; model?: string; usage?: Record<string, unknown> };
}

/**
 * The model calls of a Claude Code session and of its subagents. One response is written as several rows with one
 * `message.id`, the early ones with a placeholder for the output, so the largest row of each id counts.
 */
export async function readClaudeCodeCalls(file: string): Promise<TranscriptCall[]> {
  const cwd = join(file.replace(/\.jsonl$/, ''), 'subagents');
  const subagents = existsSync(cwd) ? glob.sync('**/agent-*.jsonl', { cwd, absolute: true }).sort() : [];
  const calls = new Map<string, TranscriptCall>();
  for (const transcript of [file, ...subagents]) {
    for await (const { type, uuid, timestamp, message } of readUsageRows<TranscriptRow>(transcript)) {
      if (type !== 'assistant' || !message?.usage) continue;
      const id = `${message.id ?? uuid}`;
      const usage = {
        input: asCount(message.usage.input_tokens),
        output: asCount(message.usage.output_tokens),
        cacheRead: asCount(message.usage.cache_read_input_tokens),
        cacheWrite: asCount(message.usage.cache_creation_input_tokens),
      };
      const earlier = calls.get(id);
      if (earlier && tokensOf(earlier.usage) > tokensOf(usage)) continue;
      calls.set(id, { id, at: Date.parse(`${timestamp}`), model: `${message.model}`, usage });
    }
  }
  return [...calls.values()];
}
