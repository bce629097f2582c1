import type { GuardEvent } from '../guard/events.js';
import { type Fields, textOf } from '../json-fields.js';

const READS = /\b(?:get|list|read|search|find|fetch|view|describe|show|status|snapshot|docs|resolve library)\b/;
const EDITS = /\b(?:write|edit|create|update|delete|remove|move|rename|replace|insert|append|patch)\b/;
const ACTS = /\b(?:set|add|put|post|send|run|exec|execute|apply|deploy|drop|restore|reset|merge|push|mark|and)\b/;
const PATH_KEYS = ['path', 'file_path', 'filePath', 'relative_path', 'source', 'destination'];

/** A tool of an MCP server or an extension is known only by its name. An unconfirmed task must not act through one. */
export function eventOfForeignTool(tool: string, input: Fields, call: string): GuardEvent | undefined {
  const words = (tool.split('__').at(-1) ?? '').replace(/(?<=[a-z])(?=[A-Z])|[_-]/g, ' ').toLowerCase();
  const paths = PATH_KEYS.flatMap((key) => textOf(input[key]) ?? []).filter((path) => !/\n|:\/\//.test(path));
  if (EDITS.test(words) && paths.length > 0) return { kind: 'write', call, paths };
  const command = textOf(input.command);
  if (command && /\b(?:run|exec|execute|shell|bash|command|process)\b/.test(words))
    return { kind: 'command', call, command };
  const onlyReads =
    /^(?:get|list)\b(?! (?:or|and) )/.test(words) || (READS.test(words) && !EDITS.test(words) && !ACTS.test(words));
  return onlyReads ? undefined : { kind: 'begin', call };
}

export function eventsOfMcpTool(tool: string, input: Fields, call: string): GuardEvent[] {
  const event = tool.startsWith('mcp__') && eventOfForeignTool(tool, input, call);
  return event ? [event] : [];
}
