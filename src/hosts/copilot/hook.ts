import type { GuardEvent } from '../../guard/events.js';
import { type Fields, stringOf, textOf } from '../../json-fields.js';
import { patchEvent } from '../apply-patch.js';
import { eventOfForeignTool } from '../foreign-tools.js';
import type { HookHost } from '../hooks/protocol.js';
import { fileEvent, shellEvent, spawnEvent } from '../hooks/tools.js';
import { toolOutputOf } from '../hooks/translate.js';

// A tool has Claude Code's name where there is one, and keeps Copilot's own arguments.
function eventsOfTool(tool: string, input: Fields, call: string): GuardEvent[] {
  switch (tool) {
    case 'Write':
    case 'Edit': {
      const event = fileEvent(input, call);
      if (input.command === 'view') return [];
      return [event.paths.length > 0 ? event : patchEvent(Object.values(input).map(stringOf).join('\n'), call)];
    }
    case 'Bash':
      return [shellEvent(input.command, call)];
    case 'write_bash':
    case 'write_powershell':
      return textOf(input.input) ? [shellEvent(input.input, call)] : [];
    case 'Agent':
    case 'Task':
      return [spawnEvent(input, call, 'general-purpose')];
    case 'write_agent':
      return [{ kind: 'resume', call, name: stringOf(input.agent_id) }];
    default: {
      // The tool of an MCP server is named `server-tool`. Of the others, only one that shows a path or a command counts.
      const event = eventOfForeignTool(tool, input, call);
      return /-|^mcp_/.test(tool) || event.kind !== 'tool' ? [event] : [];
    }
  }
}

export const COPILOT: HookHost = {
  read: (event) => ({ ...event, agent_type: event.agent_name ?? event.agent_type }),
  eventsOfTool,
  // Copilot CLI reads the flat fields. Its editor extension, which loads the same files, reads the nested ones.
  reply: (output) => ({ ...output, ...toolOutputOf(output), hookEventName: undefined }),
};
