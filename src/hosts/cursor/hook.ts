import type { GuardEvent } from '../../guard/events.js';
import { type Fields, fieldsOf, listOf, stringOf, textOf } from '../../json-fields.js';
import { patchEvent } from '../apply-patch.js';
import { eventsOfMcpTool } from '../foreign-tools.js';
import type { HookEventName, HookHost } from '../hooks/protocol.js';
import { fileEvent, shellEvent, spawnEvent } from '../hooks/tools.js';
import { toolOutputOf } from '../hooks/translate.js';

export const CURSOR_EVENTS: Record<string, HookEventName> = {
  sessionStart: 'SessionStart',
  beforeSubmitPrompt: 'UserPromptSubmit',
  preToolUse: 'PreToolUse',
  postToolUse: 'PostToolUse',
  postToolUseFailure: 'PostToolUseFailure',
  subagentStop: 'SubagentStop',
  stop: 'Stop',
};

function eventsOfTool(tool: string, input: Fields, call: string): GuardEvent[] {
  switch (tool) {
    case 'Write':
    case 'StrReplace':
      return [fileEvent(input, call)];
    case 'Delete': {
      const event = fileEvent(input, call);
      return [{ ...event, edits: event.paths.map((path) => ({ path, deleted: true })) }];
    }
    case 'ApplyPatch':
      return [patchEvent(Object.values(input).map(stringOf).join('\n'), call)];
    case 'Shell':
      return [shellEvent(input.command, call)];
    case 'Task':
      return [spawnEvent(input, call, 'generalPurpose')];
    default:
      return eventsOfMcpTool(tool.replace(/^MCP:/, 'mcp__'), input, call);
  }
}

/** On Windows a root is written `/c:/folder`. */
function firstRoot(event: Fields): string | undefined {
  return textOf(listOf(event.workspace_roots)[0])?.replace(/^\/(?=[a-z]:)/i, '');
}

export const CURSOR: HookHost = {
  read: (event) => ({
    ...event,
    hook_event_name: CURSOR_EVENTS[stringOf(event.hook_event_name)] ?? event.hook_event_name,
    session_id: event.parent_conversation_id ?? event.conversation_id ?? event.session_id,
    cwd: textOf(fieldsOf(event.tool_input).working_directory) ?? textOf(event.cwd) ?? firstRoot(event),
    ...(event.hook_event_name === 'subagentStop' && {
      agent_id: event.subagent_id ?? `${event.subagent_type} ${event.duration_ms}`,
      agent_type: event.subagent_type,
      last_assistant_message: event.summary,
    }),
    // After an abort or an error, Cursor takes no follow-up.
    cannot_continue: event.status === 'aborted' || event.status === 'error',
    stop_hook_active: Boolean(event.loop_count),
  }),
  startFolder: firstRoot,
  eventsOfTool,
  reply(output, event) {
    const { permissionDecision, permissionDecisionReason: reason, additionalContext } = toolOutputOf(output);
    if (event === 'UserPromptSubmit') return { continue: true, user_message: output.systemMessage };
    if (event !== 'PreToolUse') return { followup_message: output.reason, additional_context: additionalContext };
    // Cursor takes silence for a failed hook.
    if (!permissionDecision) return { permission: 'allow', user_message: output.systemMessage };
    return { permission: 'deny', user_message: reason, agent_message: reason };
  },
};
