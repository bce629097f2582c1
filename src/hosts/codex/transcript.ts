import { basename, dirname } from 'node:path';
import { isMachineTurn } from '../../guard/wording.js';
import { tryParseJson } from '../../json.js';
import { contentText, countOf, type Fields, fieldsOf, type Json, stringOf, textOf } from '../../json-fields.js';
import type { Usage } from '../../routing/usage.js';
import { type TranscriptFormat, transcriptsUnder } from '../../transcripts/format.js';
import type { Recorder } from '../../transcripts/recorder.js';
import { callsInScript } from './code-mode.js';
import { CODEX } from './hook.js';

const ROW_TYPES =
  /^(?:session_meta|turn_context|event_msg|response_item|token_usage_record|compacted|world_state|inter_agent_\w+)$/;
const SHELL_TOOLS = ['exec_command', 'shell_command', 'shell', 'local_shell'];

/** OpenAI counts cached tokens as part of the input. */
function usageOf(counts: Json): Usage {
  const [cacheRead, cacheWrite] = [countOf(counts?.cached_input_tokens), countOf(counts?.cache_write_input_tokens)];
  const input = countOf(counts?.input_tokens - cacheRead - cacheWrite);
  return { input, output: countOf(counts?.output_tokens), cacheRead, cacheWrite };
}

/** The name and the arguments with which a hook sees the same call. */
function asHookSees(name: string, input: Fields): [string, Fields] {
  if (name === 'apply_patch') return [name, { command: input.input }];
  if (!SHELL_TOOLS.includes(name)) return [name, input];
  const command = input.cmd ?? input.command;
  const isScript = Array.isArray(command) && /^-\w*c$/.test(command[1]);
  return ['Bash', { command: isScript ? command[2] : [command].flat().join(' ') }];
}

class Reader {
  private model = '';
  private planning = false;
  private thread = '';
  private total: Fields = {};
  private lastCounted = '';

  constructor(private readonly recorder: Recorder) {}

  read({ type, timestamp, payload: given }: Json): boolean {
    const payload: Json = fieldsOf(given);
    this.recorder.setTime(timestamp);
    if (type === 'session_meta') {
      const { id, cwd, source, session_id: root } = payload;
      const parent = source?.subagent && (source.subagent.thread_spawn?.parent_thread_id ?? root);
      this.thread = stringOf(id);
      this.recorder.open({ id, project: cwd, parent });
    } else if (type === 'turn_context') {
      this.model = textOf(payload.model) ?? this.model;
      this.planning = payload.collaboration_mode?.mode === 'plan';
    } else if (type === 'event_msg') this.event(payload);
    else if (type === 'token_usage_record') this.count(payload.usage, payload.thread_token_usage, payload.model);
    else if (type === 'response_item' && /_call$/.test(payload.type)) this.toolCall(payload);
    return ROW_TYPES.test(type);
  }

  private event({ type, message, info, item }: Json): void {
    const { recorder } = this;
    // The rows of role `user` repeat the prompt, and also carry the host's own text.
    if (type === 'user_message') this.prompt(stringOf(message));
    else if (item?.type === 'UserMessage') this.prompt(contentText(item.content));
    else if (type === 'agent_message') recorder.note({ reply: stringOf(message) });
    else if (item?.type === 'AgentMessage') recorder.note({ reply: contentText(item.content) });
    else if (type === 'turn_aborted') recorder.note({ interrupted: true });
    else if (type === 'token_count' && info) this.count(info.last_token_usage, info.total_token_usage);
  }

  private prompt(text: string): void {
    if (!isMachineTurn(text)) this.recorder.prompt(text, this.planning);
  }

  /** A call is counted in several rows, and a subagent may start with a copy of its lead's. The total tells them apart. */
  private count(usage: Json, total: Json, model: unknown = this.model): void {
    const sum = (field: string): number => countOf(total?.[field] ?? countOf(this.total[field]) + usage?.[field]);
    this.total = { input_tokens: sum('input_tokens'), output_tokens: sum('output_tokens') };
    const id = `${this.thread} ${Object.values(this.total)}`;
    if (id !== this.lastCounted) this.recorder.modelCall({ id, model: stringOf(model), usage: usageOf(usage) });
    this.lastCounted = id;
  }

  private toolCall({ name, namespace, arguments: json, input: text, action, call_id: id }: Json): void {
    const prefix = stringOf(namespace).startsWith('mcp__') ? `${namespace}__` : '';
    const input = fieldsOf(text === undefined ? (tryParseJson(json) ?? action) : { input: text });
    const direct = { name: prefix + (textOf(name) ?? (action?.command ? 'local_shell' : '')), input };
    const calls = name === 'exec' ? callsInScript(stringOf(text)) : [direct];
    calls.forEach((each, index) => {
      const call = `${id ?? this.recorder.calls.length}.${index}`;
      const events = CODEX.eventsOfTool(...asHookSees(each.name, each.input), call);
      this.recorder.call(call, events, { cwd: textOf(each.input.workdir), brief: textOf(each.input.message) });
    });
  }
}

export const transcripts: TranscriptFormat = {
  folder: 'sessions',
  recognizes: (row) => 'payload' in row && ROW_TYPES.test(stringOf(row.type)),
  ignores:
    /"payload":\{"type":"(?:\w+_(?:output|end)|reasoning|message|additional_tools)"|"item":\{"type":"(?:CommandExecution|FileChange)"/,
  memberFiles: (file) => (basename(file).startsWith('rollout-') ? transcriptsUnder(dirname(file)) : []),
  reader(recorder) {
    const reader = new Reader(recorder);
    return (row) => reader.read(row);
  },
};
