import { isMachineTurn } from '../../guard/wording.js';
import { contentText, countOf, fieldsOf, type Json, listOf, stringOf, textOf } from '../../json-fields.js';
import type { TranscriptFormat } from '../../transcripts/format.js';
import type { Recorder } from '../../transcripts/recorder.js';
import { eventOfCall, unquoted } from './calls.js';

/** A user's message may also hold a compaction, or text that the host added. */
function spokenText(parts: Json[]): string {
  return contentText(parts.filter(({ type, synthetic, ignored }) => type === 'text' && !synthetic && !ignored));
}

function readResponse(recorder: Recorder, info: Json, parts: Json[]): void {
  const { id, modelID, tokens, cost, error, summary } = info;
  for (const [index, { type, tool, state }] of parts.entries()) {
    if (type !== 'tool') continue;
    const [call, input] = [`${id}.${index}`, fieldsOf(state?.input)];
    const details = { cwd: textOf(input.workdir), started: textOf(state?.metadata?.sessionId) };
    recorder.call(call, [eventOfCall(stringOf(tool), call, input) ?? []].flat(), details);
  }
  if (!summary) recorder.note({ reply: spokenText(parts), interrupted: error?.name === 'MessageAbortedError' });
  const usage = {
    input: countOf(tokens?.input),
    output: countOf(tokens?.output) + countOf(tokens?.reasoning),
    cacheRead: countOf(tokens?.cache?.read),
    cacheWrite: countOf(tokens?.cache?.write),
  };
  recorder.modelCall({ id: stringOf(id), model: stringOf(modelID), usage, usd: countOf(cost) || undefined });
}

/** An export is one JSON document, and so one row. */
export const transcripts: TranscriptFormat = {
  advice: 'it keeps sessions in a database. Run "opencode export ID > session.json", and name that file.',
  recognizes: (row) => Array.isArray(row.messages) && typeof row.info?.id === 'string',
  reader: (recorder) => (row) => {
    recorder.open({ id: row.info?.id, project: row.info?.directory, parent: row.info?.parentID });
    for (const message of listOf(row.messages)) {
      const [info, parts]: [Json, Json[]] = [fieldsOf(message?.info), listOf(message?.parts).map(fieldsOf)];
      const typed = info.role === 'user' && spokenText(parts);
      recorder.setTime(info.time?.created);
      if (typed && !isMachineTurn(typed)) recorder.prompt(unquoted(typed), info.agent === 'plan');
      if (info.role === 'assistant') readResponse(recorder, info, parts);
    }
    return Array.isArray(row.messages);
  },
};
