import type { GuardEvent } from '../../guard/events.js';
import { type Fields, fieldsOf, textOf } from '../../json-fields.js';
import { modelFor } from '../../planning/members.js';
import { eventsOfMcpTool } from '../foreign-tools.js';
import type { HookHost } from '../hooks/protocol.js';
import { fileEvent, shellEvent, spawnEvent } from '../hooks/tools.js';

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
      return [fileEvent(input, call)];
    case 'Bash':
    case 'PowerShell':
      return [shellEvent(input.command, call)];
    case 'Monitor':
      return textOf(input.command) ? [shellEvent(input.command, call)] : [];
    case 'Agent':
    case 'Task':
      return [spawnEvent(input, call, 'general-purpose')];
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
  // `cwd` follows the agent's `cd`.
  startFolder: () => process.env.CLAUDE_PROJECT_DIR,
  unattended: (input) => UNATTENDED_MODES.includes(input.permission_mode ?? ''),
  wasTyped: (input) => 'source' in input && input.source === 'user',
  eventsOfTool,
  startedBy: (response) => textOf(fieldsOf(response).agentId),
  inGear(input, gear, { models }) {
    const model = modelFor(models, gear, 'claude-code');
    return MODEL_ALIASES.includes(model) && input.model !== model ? { ...input, model } : undefined;
  },
};
