import { parseReport } from '../../gates/report.js';
import type { GuardEvent } from '../../guard/events.js';
import { type Fields, fieldsOf, stringOf, textOf } from '../../json-fields.js';
import { patchEvent } from '../apply-patch.js';
import { eventOfForeignTool } from '../foreign-tools.js';
import type { HookHost, HookInput } from '../hooks/protocol.js';
import { fileEvent, shellEvent, spawnEvent } from '../hooks/tools.js';
import { toolOutputOf } from '../hooks/translate.js';

const GENERAL_AGENT = 'general-purpose';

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
      return [spawnEvent(input, call, GENERAL_AGENT)];
    case 'write_agent':
      return [{ kind: 'resume', call, name: stringOf(input.agent_id) }];
    default: {
      // The tool of an MCP server is named `server-tool`. Of the others, only one that shows a path or a command counts.
      const event = eventOfForeignTool(tool, input, call);
      return /-|^mcp_/.test(tool) || event.kind !== 'tool' ? [event] : [];
    }
  }
}

/** The general agent sends no event when it ends. Its report is the result of the call that started it. */
function impliedBy(event: HookInput): GuardEvent[] {
  if (event.hook_event_name !== 'PostToolUse' || !/^(?:agent|task)$/i.test(event.tool_name)) return [];
  const { agent_type: role = GENERAL_AGENT, mode } = fieldsOf(event.tool_input);
  if (role !== GENERAL_AGENT || mode === 'background') return [];
  const report = parseReport(stringOf(fieldsOf(fieldsOf(event).tool_result).text_result_for_llm));
  return [{ kind: 'report', by: { id: `${GENERAL_AGENT} ${fieldsOf(event).timestamp}`, role }, report }];
}

export const COPILOT: HookHost = {
  read: (event) => ({ ...event, agent_type: event.agent_name ?? event.agent_type }),
  eventsOfTool,
  impliedBy,
  // Copilot CLI reads the flat fields. Its editor extension, which loads the same files, reads the nested ones.
  reply: (output) => ({ ...output, ...toolOutputOf(output), hookEventName: undefined }),
};
