import type { CommandEvent, FileEdit, GuardEvent, SpawnEvent, WriteEvent } from '../../guard/events.js';
import { type Fields, objectsOf, stringOf, textOf } from '../../json-fields.js';
import { InputError } from '../../problems.js';

// The hosts copy each other's tools, and rename the arguments.

function firstString(input: Fields, ...keys: string[]): string | undefined {
  return keys.map((key) => input[key]).find((value) => typeof value === 'string');
}

function editOf(path: string, input: Fields): FileEdit[] {
  const whole = firstString(input, 'content', 'contents', 'file_text');
  if (whole !== undefined) return [{ path, newText: whole }];
  const [oldText, newText] = ['old', 'new'].map((side) =>
    firstString(input, `${side}_string`, `${side}_str`, `${side}String`, `${side}Text`),
  );
  // An edit of every match may be of any size, so it counts as unseen.
  const isUnseen = oldText === undefined || newText === undefined || input.replace_all || input.replaceAll;
  return isUnseen ? [] : [{ path, oldText, newText }];
}

/** A tool that writes one file, whole or by replacing text. */
export function fileEvent(input: Fields, call: string): WriteEvent {
  const path = textOf(firstString(input, 'file_path', 'filePath', 'notebook_path', 'path'));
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

/** A host that renames an argument would otherwise have every such call pass. */
export function requireReadable(event: GuardEvent | undefined): void {
  if (event?.kind === 'write' && event.paths.length === 0)
    throw new InputError({ cause: 'the call names no file to write' });
  if (event?.kind === 'command' && !event.command.trim()) throw new InputError({ cause: 'the call holds no command' });
}
