import { join } from 'node:path';
import { isMachineTurn } from '../../guard/wording.js';
import { contentText, countOf, fieldsOf, type Json, listOf, stringOf, textOf } from '../../json-fields.js';
import { type TranscriptFormat, transcriptsUnder } from '../../transcripts/format.js';
import type { Recorder } from '../../transcripts/recorder.js';
import { CLAUDE_CODE } from './hook.js';

const OTHER_ROWS =
  /^(?:system|summary|attachment|progress|queue-operation|last-prompt|pr-link|tag|worktree-state|(?:permission-)?mode|\w+-title|agent-\w+|[\w-]+-snapshot)$/;
/** The user ran something in the terminal, and the agent was not asked for anything. */
const LOCAL = /^\s*<(?:local-command|bash)-\w+>/;
const EDITOR_NOTE = /<(ide_\w+|system-reminder)>[\s\S]*?<\/\1>\s*/g;

function slashCommandIn(text: string): string | undefined {
  if (!/^\s*<command-(?:name|message)>/.test(text)) return undefined;
  const inTag = (tag: string): string => new RegExp(`<command-${tag}>([^]*?)</command-${tag}>`).exec(text)?.[1] ?? '';
  return `${inTag('name')} ${inTag('args')}`.trim();
}

class Reader {
  private planning = false;
  /** A slash command is a prompt only if the agent answers it. `/clear` and its kind are not. */
  private command: { text: string; time: unknown } | undefined;

  private unanswered = false;

  constructor(private readonly recorder: Recorder) {}

  read(row: Json): boolean {
    const { recorder } = this;
    const isMember = row.isSidechain && row.agentId;
    recorder.open({ id: isMember || row.sessionId, project: row.cwd, parent: isMember && row.sessionId });
    if (row.permissionMode) this.planning = row.permissionMode === 'plan';
    // Early versions wrote a subagent's rows into the lead's file.
    const by = row.isSidechain && !recorder.header?.parent ? (textOf(row.agentId) ?? 'sidechain') : undefined;
    if (row.type === 'assistant' && !by) this.sendCommand();
    recorder.setTime(row.timestamp);
    if (row.type === 'assistant') this.response(row, row.cwd, by);
    else if (row.type === 'user') this.userRow(row, by);
    else if (row.data?.type === 'agent_progress') this.progress(row);
    else if (row.attachment?.type === 'queued_command') this.queued(row.attachment);
    else return OTHER_ROWS.test(stringOf(row.type));
    return true;
  }

  private sendCommand(): void {
    if (!this.command) return;
    this.recorder.setTime(this.command.time);
    this.recorder.prompt(this.command.text, this.planning);
    this.command = undefined;
  }

  private userRow({ message, isMeta, isCompactSummary, origin, timestamp }: Json, by?: string): void {
    const content = message?.content;
    if (by || isMeta || isCompactSummary || listOf(content).some((part) => part?.type === 'tool_result')) return;
    const text = contentText(content).replace(EDITOR_NOTE, '').trim();
    if (text.startsWith('[Request interrupted')) {
      // A prompt that is taken back before the agent answers is no turn.
      if (this.unanswered) this.recorder.prompts.pop();
      else if (!this.command) this.recorder.note({ interrupted: true });
      [this.unanswered, this.command] = [false, undefined];
      return;
    }
    const command = slashCommandIn(text);
    this.command = command ? { text: command, time: timestamp } : undefined;
    const fromMachine = origin?.kind === 'task-notification' || isMachineTurn(text) || LOCAL.test(text);
    if (!text || command || fromMachine) return;
    this.unanswered = true;
    this.recorder.prompt(text, this.planning);
  }

  private queued({ commandMode = 'prompt', prompt }: Json): void {
    const text = contentText(prompt);
    if (commandMode !== 'prompt' || isMachineTurn(text)) return;
    this.recorder.note({ interrupted: true });
    this.recorder.prompt(text, this.planning);
  }

  private progress({ data, cwd, parentToolUseID }: Json): void {
    const by = textOf(data.agentId) ?? stringOf(parentToolUseID);
    Object.assign(this.recorder.calls.findLast(({ id }) => id === parentToolUseID) ?? {}, { started: by });
    if (data.message?.type === 'assistant') this.response(data.message, cwd, by);
  }

  private response({ message, uuid }: Json, cwd: unknown, by?: string): void {
    this.unanswered = false;
    const { id = uuid, model, usage, content } = message ?? {};
    for (const part of listOf(content).filter((each) => each?.type === 'tool_use')) {
      const [call, input] = [stringOf(part.id), fieldsOf(part.input)];
      const events = CLAUDE_CODE.eventsOfTool(stringOf(part.name), input, call);
      this.recorder.call(call, events, { by, cwd: textOf(cwd), brief: textOf(input.prompt) });
    }
    const reply = contentText(content);
    if (reply && !by) this.recorder.note({ reply });
    this.recorder.modelCall({
      id: stringOf(id),
      model: stringOf(model),
      by,
      usage: {
        input: countOf(usage?.input_tokens),
        output: countOf(usage?.output_tokens),
        cacheRead: countOf(usage?.cache_read_input_tokens),
        cacheWrite: countOf(usage?.cache_creation_input_tokens),
        cacheWriteHourly: countOf(usage?.cache_creation?.ephemeral_1h_input_tokens),
      },
    });
  }
}

export const transcripts: TranscriptFormat = {
  folder: 'projects',
  recognizes: (row) =>
    ['user', 'assistant'].includes(row.type) && (row.message?.content ?? row.message?.usage) !== undefined,
  ignores:
    /"content":\[\{"(?:tool_use_id"|type":"tool_result")|"data":\{"(?:type":"(?:bash|hook)_progress|message":\{"type":"user")/,
  memberFiles: (file) => transcriptsUnder(join(file.replace(/\.jsonl$/, ''), 'subagents')),
  reader(recorder) {
    const reader = new Reader(recorder);
    return (row) => reader.read(row);
  },
};
