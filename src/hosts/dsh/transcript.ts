import { existsSync } from 'node:fs';
import { basename, join } from 'node:path';
import { tryParseJson } from '../../json.js';
import { contentText, countOf, fieldsOf, type Json, stringOf, textOf } from '../../json-fields.js';
import { namesIn } from '../../storage/folder.js';
import type { TranscriptFormat } from '../../transcripts/format.js';
import type { Recorder } from '../../transcripts/recorder.js';
import { eventOfCall } from './calls.js';

/** Plugins add events of their own, all named `family/event`. */
const ROW_TYPES = /^(?:session|[\w-]+-chunks|[\w-]+\/[\w/-]+)$/;

function readCall(recorder: Recorder, call: string, name: unknown, given: unknown): void {
  const args = fieldsOf(typeof given === 'string' ? tryParseJson(given) : given);
  const event = eventOfCall(stringOf(name), call, args, []);
  // The profile that a team needs exists only once the guard is installed, so a recorded team cannot have named it.
  const events = event && event.kind !== 'team' ? [event] : [];
  recorder.call(call, events, { cwd: textOf(args.workdir), brief: textOf(args.prompt) });
}

function readResponse(recorder: Recorder, { message, usage }: Json, fallbackId: string): void {
  const reply = contentText(message?.content?.filter?.((part: Json) => part?.type === 'text'));
  if (reply) recorder.note({ reply });
  recorder.modelCall({
    id: textOf(message?.id) ?? fallbackId,
    model: stringOf(message?.source?.model),
    usage: {
      input: countOf(usage?.inputTokens),
      output: countOf(usage?.outputTokens),
      cacheRead: countOf(usage?.cacheReadTokens),
      cacheWrite: countOf(usage?.cacheWriteTokens),
    },
  });
}

function readEvent(recorder: Recorder, { type, seq, data: given, surfaceOp }: Json): void {
  const data: Json = fieldsOf(given);
  const id = `${recorder.header?.id} ${seq}`;
  // A compaction writes messages that replace earlier ones.
  if (surfaceOp?.op === 'replace') return;
  if (type === 'user/message' && data.source?.kind === 'user') recorder.prompt(contentText(data.content));
  else if (type === 'assistant/message') readResponse(recorder, data, id);
  else if (type === 'tool/call' || type === 'tool/code-dispatch-start')
    readCall(recorder, id, data.name, data.arguments);
  else if (type === 'turn/end' && /^(?:aborted|interrupted)$/.test(data.reason?.kind)) {
    recorder.note({ interrupted: true });
  }
}

export const transcripts: TranscriptFormat = {
  folder: 'sessions',
  recognizes: (row) =>
    (row.type === 'session' && 'createdAt' in row) ||
    (['user/message', 'assistant/message'].includes(row.type) && 'seq' in row),
  ignores: /^\{"type":"(?:tool\/result|assistant\/chunk|[\w-]+-chunks|request\/header)"/,
  memberFiles: (file) =>
    basename(file).startsWith('session.')
      ? namesIn(join(file, '../..'))
          .map((id) => join(file, '../..', id, basename(file)))
          .filter(existsSync)
      : [],
  reader(recorder) {
    /** A forked subagent starts with this many of its lead's events. */
    let copied = 0;
    return (row) => {
      recorder.setTime(row.time ?? row.createdAt);
      if (row.type === 'session') {
        const parent = row.origin === 'subagent' && row.parentSession;
        recorder.open({ id: row.id, project: row.cwd ?? '/', parent });
        copied = parent ? countOf(row.seedLength) : 0;
      } else if (countOf(row.seq) >= copied) readEvent(recorder, row);
      return ROW_TYPES.test(row.type);
    };
  },
};
