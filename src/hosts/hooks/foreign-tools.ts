import type { GuardEvent } from '../../guard/events.js';

const READS =
  /(?:^|[_-])(?:get|list|read|search|find|fetch|view|describe|show|resolve|status|snapshot|docs)(?:$|[_-])/i;

/** An MCP tool's arguments mean nothing to the guard, but an unconfirmed task must not act through one. */
export function eventsOfForeignTool(tool: string, call: string): GuardEvent[] {
  const name = tool.split('__').at(-1) ?? '';
  const words = name.replace(/(?<=[a-z])(?=[A-Z])/g, '_');
  return tool.startsWith('mcp__') && !READS.test(words) ? [{ kind: 'begin', call }] : [];
}
