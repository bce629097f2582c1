import { basename } from 'node:path';
import type { MeterReading } from '../guard/budget.js';
import type { Session } from '../guard/session/session.js';
import { tryParseJson } from '../json.js';
import type { Policy } from '../policy/policy.js';
import { budgetTokens, countsDollars, NOTHING_SPENT, type Spent } from '../routing/budget.js';
import type { TranscriptCall } from '../routing/spend.js';
import { readRange, sizeOf } from '../storage/journal.js';
import { MEBIBYTE } from '../storage/text.js';
import { isIgnored, rowReaderOf, type TranscriptFormat } from './format.js';
import { largestOfEach, Recorder } from './recorder.js';

const MOST_READ_AT_ONCE = 32 * MEBIBYTE;
const NEWLINE = 0x0a;

type Weigh = (call: TranscriptCall) => Spent;

/** The price list is slow to load, so a call is priced only for a policy that has a budget in dollars. */
async function weigher({ levels, models }: Policy): Promise<Weigh> {
  const pricing = countsDollars(levels) ? await import('../routing/pricing.js') : undefined;
  return (call) => ({ tokens: budgetTokens(call.usage), usd: pricing?.priceCall(call, models.prices).usd ?? 0 });
}

/** What a file holds after `offset`. A transcript that cannot be read must not stop the agent. */
function bytesAfter(file: string, offset: number): { bytes: Buffer; from: number } {
  try {
    const size = sizeOf(file);
    const from = Math.min(size, Math.max(offset, size - MOST_READ_AT_ONCE));
    return { bytes: size > from ? readRange(file, from, size) : Buffer.alloc(0), from };
  } catch {
    return { bytes: Buffer.alloc(0), from: offset };
  }
}

/** The model calls in the whole lines that a file has gained, and where those end. */
function callsAfter(format: TranscriptFormat, file: string, offset: number): { recorder: Recorder; end: number } {
  const { bytes, from } = bytesAfter(file, offset);
  const recorder = new Recorder();
  const read = rowReaderOf(format, recorder);
  let start = 0;
  for (let end = bytes.indexOf(NEWLINE); end >= 0; start = end + 1, end = bytes.indexOf(NEWLINE, start)) {
    const line = bytes.subarray(start, end);
    if (!isIgnored(format, line)) read(tryParseJson(line.toString().trim()));
  }
  return { recorder, end: from + start };
}

function advance(reading: MeterReading, calls: readonly TranscriptCall[], weigh: Weigh): MeterReading {
  let { tokens, usd, last } = reading;
  for (const { id, model: named, ...call } of calls) {
    const model = named || (last?.model ?? '');
    const spent = weigh({ ...call, id, model });
    const counted = last?.id === id ? last : NOTHING_SPENT;
    tokens += spent.tokens - counted.tokens;
    usd += spent.usd - counted.usd;
    last = { ...spent, id, model };
  }
  return { tokens, usd, last };
}

/** Measures a task by what its transcripts gain from one event to the next. */
export function transcriptMeter(file: string, load: () => Promise<TranscriptFormat>): NonNullable<Session['meter']> {
  return async (policy, event) => {
    // A prompt only marks where a new task starts, which needs no reader.
    if (event.kind === 'prompt')
      return ({ readings }) => ({
        [file]: { ...NOTHING_SPENT, offset: bytesAfter(file, Number.MAX_SAFE_INTEGER).from },
        ...readings,
      });
    const [format, weigh] = [await load(), await weigher(policy)];
    const member = 'by' in event && event.by?.id;
    const memberFiles = member
      ? (format.memberFiles?.(file) ?? []).filter((each) => basename(each).includes(member))
      : [];
    const reported = event.kind === 'report' && event.transcript ? [event.transcript] : [];
    return ({ readings, since }) => {
      const files = [...new Set([file, ...memberFiles, ...reported, ...Object.keys(readings)])];
      const entries = files.map((each): [string, MeterReading] => {
        const before = readings[each];
        const { recorder, end } = callsAfter(format, each, before?.offset ?? 0);
        // A file that is new to the task may hold earlier work. A subagent with a file of its own is counted there.
        const isOurs = (call: Recorder['modelCalls'][number]): boolean =>
          (before !== undefined || call.at >= since) &&
          !(call.by && files.some((other) => other.includes(`${call.by}`)));
        const calls = largestOfEach(recorder.modelCalls.filter(isOurs));
        return [each, { ...advance(before ?? NOTHING_SPENT, calls, weigh), offset: end }];
      });
      return Object.fromEntries(entries);
    };
  };
}
