import type { GuardEvent } from '../../guard/events.js';
import { type Fields, fieldsOf, textOf } from '../../json-fields.js';
import { modelFor } from '../../planning/members.js';
import { eventsOfMcpTool } from '../foreign-tools.js';
import type { HookHost } from '../hooks/protocol.js';

/** The Agent tool takes these and no model id. */
const MODEL_ALIASES = ['haiku', 'sonnet', 'opus', 'fable'];
/** In these modes a call may run, or be refused, with no person seeing the question. */
const UNATTENDED_MODES = ['bypassPermissions', 'dontAsk'];
const LEAD_NAMES = ['main', 'team-lead', '*'];

function eventsOfTool(tool: string, input: Fields, call: string): GuardEvent[] {
  switch (tool) {
    case 'Write':
    case 'Edit':
    case 'MultiEdit':
    case 'NotebookEdit':
      return [{ kind: 'write', call, paths: [textOf(input.file_path) ?? textOf(input.notebook_path) ?? ''] }];
    case 'Bash':
    case 'PowerShell':
    case 'Monitor':
      return textOf(input.command) ? [{ kind: 'command', call, command: input.command as string }] : [];
    case 'Agent':
    case 'Task': {
      const role = textOf(input.subagent_type) ?? 'general-purpose';
      return [{ kind: 'spawn', call, members: [{ role, name: textOf(input.name), title: textOf(input.description) }] }];
    }
    case 'SendMessage': {
      const name = textOf(input.to);
      return name && !LEAD_NAMES.includes(name) ? [{ kind: 'resume', call, name }] : [];
    }
    case 'Workflow':
      return [{ kind: 'swarm', call }];
    default:
      return eventsOfMcpTool(tool, input, call);
  }
}

export const CLAUDE_CODE: HookHost = {
  matcher: '^(Write|Edit|MultiEdit|NotebookEdit|Bash|PowerShell|Monitor|Agent|Task|SendMessage|Workflow|mcp__.*)$',
  events: [
    'SessionStart',
    'UserPromptSubmit',
    'PreToolUse',
    'PostToolUse',
    'PostToolUseFailure',
    'SubagentStop',
    'Stop',
  ],
  projectVariable: 'CLAUDE_PROJECT_DIR',
  canAsk: (input) => !UNATTENDED_MODES.includes(input.permission_mode ?? ''),
  eventsOfTool,
  startedBy: (response) => textOf(fieldsOf(response).agentId),
  inGear(input, gear, { models }) {
    const model = modelFor(models, gear, 'claude-code');
    return MODEL_ALIASES.includes(model) && input.model !== model ? { ...input, model } : undefined;
  },
};
