import { basename, join } from 'node:path';
import { contentText, countOf, fieldsOf, type Json, listOf, stringOf, textOf } from '../../json-fields.js';
import { type TranscriptFormat, transcriptsUnder } from '../../transcripts/format.js';
import type { Recorder } from '../../transcripts/recorder.js';
import { QWEN_CODE } from './hook.js';

const ROW_TYPES = /^(?:user|assistant|tool_result|system)$/;

/** What was typed or said, less the model's thoughts and what hooks added. */
function spokenText(parts: unknown): string {
  return contentText(listOf(parts).filter((part) => !part?.thought && !/^<(?:qwen:|system-reminder)/.test(part?.text)));
}

function readResponse(recorder: Recorder, { uuid, model, cwd, message, usageMetadata: counts }: Json): void {
  for (const [index, part] of listOf(message?.parts).entries()) {
    if (!part?.functionCall) continue;
    const [call, input] = [`${uuid}.${index}`, fieldsOf(part.functionCall.args)];
    const events = QWEN_CODE.eventsOfTool(stringOf(part.functionCall.name), input, call);
    recorder.call(call, events, { cwd: textOf(input.directory) ?? textOf(cwd), brief: textOf(input.prompt) });
  }
  recorder.note({ reply: spokenText(message?.parts) });
  const [prompt, cacheRead] = [countOf(counts?.promptTokenCount), countOf(counts?.cachedContentTokenCount)];
  // Providers differ in whether thoughts are part of the output. The total holds them once.
  const output = countOf(counts?.totalTokenCount - prompt) || countOf(counts?.candidatesTokenCount);
  const usage = { input: countOf(prompt - cacheRead), output, cacheRead, cacheWrite: 0 };
  recorder.modelCall({ id: stringOf(uuid), model: stringOf(model), usage });
}

export const transcripts: TranscriptFormat = {
  folder: 'projects',
  recognizes: (row) => 'sessionId' in row && Array.isArray(row.message?.parts),
  ignores: /"timestamp":"[^"]*","type":"(?:tool_result|system)"/,
  memberFiles: (file) => transcriptsUnder(join(file, '../../subagents', basename(file, '.jsonl'))),
  reader: (recorder) => (row) => {
    const { type, sessionId, agentId, provenance = 'real_user' } = row;
    recorder.setTime(row.timestamp);
    recorder.open({ id: agentId ?? sessionId, project: row.cwd, parent: agentId && sessionId });
    if (type === 'user' && provenance === 'real_user') recorder.prompt(spokenText(row.message?.parts));
    if (type === 'assistant') readResponse(recorder, row);
    return ROW_TYPES.test(type);
  },
};
