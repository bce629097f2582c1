import { isMachineTurn } from '../../guard/wording.js';
import { contentText, countOf, fieldsOf, type Json, listOf, stringOf } from '../../json-fields.js';
import type { TranscriptFormat } from '../../transcripts/format.js';
import type { Recorder } from '../../transcripts/recorder.js';
import { eventOfCall } from './tools.js';

const ROW_TYPES = /^(?:session(?:_info)?|message|\w+_change|compaction|branch_summary|custom(?:_message)?|label)$/;

function readResponse(recorder: Recorder, { id, timestamp, message }: Json): void {
  const { content, model, usage, stopReason } = message;
  for (const part of listOf(content).filter((each) => each?.type === 'toolCall')) {
    const call = `${id} ${part.id}`;
    recorder.call(call, [eventOfCall(stringOf(part.name), call, fieldsOf(part.arguments)) ?? []].flat());
  }
  // A prompt that follows a tool call broke into the turn.
  recorder.note({ reply: contentText(content), interrupted: stopReason === 'aborted' || stopReason === 'toolUse' });
  recorder.modelCall({
    // Entry ids are short, and a fork copies them with their times.
    id: `${id} ${timestamp}`,
    model: stringOf(model),
    usage: {
      input: countOf(usage?.input),
      output: countOf(usage?.output),
      cacheRead: countOf(usage?.cacheRead),
      cacheWrite: countOf(usage?.cacheWrite),
    },
    // Pi writes 0 for a model whose price it does not know.
    usd: countOf(usage?.cost?.total) || undefined,
  });
}

/** Every branch of a session is read, as an abandoned one was paid for too. */
export const transcripts: TranscriptFormat = {
  folder: 'sessions',
  recognizes: (row) => (row.type === 'session' && 'timestamp' in row) || (row.type === 'message' && 'message' in row),
  ignores: /"message":\{"role":"toolResult"/,
  reader: (recorder) => (row) => {
    recorder.setTime(row.timestamp);
    if (row.type === 'session') recorder.open({ id: row.id, project: row.cwd });
    if (row.message?.role === 'assistant') readResponse(recorder, row);
    const typed = row.message?.role === 'user' && contentText(row.message.content);
    if (typed && !isMachineTurn(typed)) recorder.prompt(typed);
    return ROW_TYPES.test(row.type);
  },
};
