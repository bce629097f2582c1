import { tryParseJson } from '../../json.js';
import { type Fields, isObject, stringOf, textOf } from '../../json-fields.js';
import { hashOf } from '../../policy/hash.js';
import { InputError } from '../../problems.js';
import type { HookEventName, HookHost, HookInput } from './protocol.js';

export const STDIN = { file: 'stdin' };
/** The start of the id that a call gets when its host gives it none. */
export const UNNAMED = 'unnamed-';

/** The events that the guard reads, each with the field that it cannot do without. */
const NEEDED_FIELD: Record<HookEventName, string> = {
  SessionStart: 'session_id',
  UserPromptSubmit: 'prompt',
  PreToolUse: 'tool_name',
  PostToolUse: 'session_id',
  PostToolUseFailure: 'session_id',
  SubagentStop: 'session_id',
  Stop: 'session_id',
};

export const HOOK_EVENTS = Object.keys(NEEDED_FIELD) as HookEventName[];

function unreadable(cause: string): InputError {
  return new InputError({ ...STDIN, cause });
}

/** The arguments of a tool may come as JSON text, or be a patch and nothing else. */
function argumentsOf(given: unknown): unknown {
  if (typeof given !== 'string') return given;
  const parsed = tryParseJson(given);
  return isObject(parsed) ? parsed : { input: given };
}

/** An event in the shared protocol's terms. One that cannot be read is an error, as silence would let it pass. */
export function readEvent(host: HookHost, sent: Fields): HookInput {
  const parsed: Fields = { ...sent, ...('tool_input' in sent && { tool_input: argumentsOf(sent.tool_input) }) };
  const event = host.read?.(parsed) ?? parsed;
  const name = HOOK_EVENTS.find((known) => known === event.hook_event_name);
  if (!textOf(event.hook_event_name)) throw unreadable('not a hook event: it has no hook_event_name');
  if (!name) throw unreadable(`"${stringOf(event.hook_event_name).slice(0, 60)}" is not an event that the guard reads`);
  const missing = ['session_id', NEEDED_FIELD[name]].find((field) => typeof event[field] !== 'string');
  if (missing) throw unreadable(`the event has no ${missing}`);
  const input: Fields = { ...event, cwd: textOf(event.cwd) ?? process.cwd() };
  // Where a call has no id, its end is known by the same arguments.
  if (name.includes('ToolUse')) input.tool_use_id ??= UNNAMED + hashOf(event.tool_input ?? {});
  return input as unknown as HookInput;
}

/** Whether an event that could not be read may be a tool call that has yet to run. */
export function mayPrecedeCall({ hook_event_name: name }: Fields): boolean {
  return !/stop|prompt|session|post|after|compact|notif/i.test(stringOf(name));
}
