import type { CommandEvent, FileEdit, SpawnEvent, WriteEvent } from '../../guard/events.js';
import { type Fields, objectsOf, stringOf, textOf } from '../../json-fields.js';

// The hosts copy each other's tools, and rename the arguments.

function firstString(input: Fields, ...keys: string[]): string | undefined {
  return keys.map((key) => input[key]).find((value) => typeof value === 'string');
}

function editOf(path: string, input: Fields): FileEdit[] {
  const whole = firstString(input, 'content', 'contents', 'file_text');
  if (whole !== undefined) return [{ path, newText: whole }];
  const [oldText, newText] = [firstString(input, 'old_string', 'old_str'), firstString(input, 'new_string', 'new_str')];
  // An edit of every match may be of any size, so it counts as unseen.
  return oldText === undefined || newText === undefined || input.replace_all ? [] : [{ path, oldText, newText }];
}

/** A tool that writes one file, whole or by replacing text. */
export function fileEvent(input: Fields, call: string): WriteEvent {
  const path = textOf(firstString(input, 'file_path', 'notebook_path', 'path'));
  if (!path) return { kind: 'write', call, paths: [] };
  const edits = (Array.isArray(input.edits) ? objectsOf(input.edits) : [input]).map((edit) => editOf(path, edit));
  return { kind: 'write', call, paths: [path], edits: edits.every((seen) => seen.length > 0) ? edits.flat() : [] };
}

export function shellEvent(command: unknown, call: string): CommandEvent {
  return { kind: 'command', call, command: stringOf(command) };
}

export function spawnEvent(input: Fields, call: string, usualRole: string): SpawnEvent {
  const role = textOf(input.subagent_type) ?? textOf(input.agent_type) ?? usualRole;
  return { kind: 'spawn', call, members: [{ role, name: textOf(input.name), title: textOf(input.description) }] };
}
