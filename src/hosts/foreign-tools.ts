import { pathsGiven, toolWords } from '../actions/tools.js';
import type { GuardEvent } from '../guard/events.js';
import { type Fields, textOf } from '../json-fields.js';

const READS = /\b(?:get|list|read|search|find|fetch|view|describe|show|status|snapshot|docs|resolve library)\b/;
const EDITS = /\b(?:write|edit|create|update|delete|remove|move|rename|replace|insert|append|patch)\b/;
const ACTS = /\b(?:set|add|put|post|send|run|exec|execute|apply|deploy|drop|restore|reset|merge|push|mark|and)\b/;
const RUNS = /\b(?:run|exec|execute|shell|bash|command|process)\b/;

/** A tool of an MCP server or an extension is known only by its name and its arguments. */
export function eventOfForeignTool(name: string, input: Fields, call: string): GuardEvent {
  const words = toolWords(name).join(' ');
  const tool = { tool: name, input };
  const paths = pathsGiven(input);
  if (EDITS.test(words) && paths.length > 0) return { kind: 'write', call, paths, tool };
  const command = textOf(input.command);
  const line = textOf(input.cli_command) ?? (RUNS.test(words) ? command : undefined);
  if (line) return { kind: 'command', call, command: line };
  const reads =
    /^(?:get|list)\b(?! (?:or|and) )/.test(words) || (READS.test(words) && !EDITS.test(words) && !ACTS.test(words));
  return { kind: 'tool', call, tool, reads };
}

export function eventsOfMcpTool(name: string, input: Fields, call: string): GuardEvent[] {
  return name.startsWith('mcp__') ? [eventOfForeignTool(name, input, call)] : [];
}
