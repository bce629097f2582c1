import type { GuardEvent } from '../../guard/events.js';
import { tryParseJson } from '../../json.js';
import { type Fields, fieldsOf, stringOf, textOf } from '../../json-fields.js';
import { patchEvent } from '../apply-patch.js';
import { eventsOfMcpTool } from '../foreign-tools.js';
import type { HookHost } from '../hooks/protocol.js';
import { shellEvent } from '../hooks/tools.js';
import { openPrompt } from './open-prompt.js';
import { forkedFrom, turnWasTyped } from './rollout.js';

// Codex may put a namespace before the name of a team tool, with nothing between: `collaborationspawn_agent`.
function eventsOfTool(tool: string, input: Fields, call: string): GuardEvent[] {
  if (tool.startsWith('mcp__')) return eventsOfMcpTool(tool, input, call);
  // A patch may also come as a here-document in the shell.
  const patch = patchEvent(stringOf(input.command), call);
  if (tool === 'apply_patch') return [patch];
  if (tool === 'Bash') return [shellEvent(input.command, call), ...(patch.paths.length > 0 ? [patch] : [])];
  if (tool.endsWith('spawn_agent')) {
    const [title] =
      textOf(input.message)
        ?.trim()
        .split(/[\n.。:：]/, 1) ?? [];
    const member = { role: textOf(input.agent_type) ?? 'default', name: textOf(input.task_name), title };
    return [{ kind: 'spawn', call, members: [member] }];
  }
  const name = (textOf(input.target) ?? textOf(input.id))?.split('/').at(-1);
  if (name && /(?:send_input|followup_task)$/.test(tool)) return [{ kind: 'resume', call, name }];
  return tool.endsWith('spawn_agents_on_csv') ? [{ kind: 'swarm', call }] : [];
}

export const CODEX: HookHost = {
  wasTyped: (input) => turnWasTyped(input.transcript_path),
  parentOf: (input) => forkedFrom(input.transcript_path),
  eventsOfTool,
  startedBy: (response) => textOf(fieldsOf(typeof response === 'string' ? tryParseJson(response) : response).agent_id),
  hidesFailedSpawns: true,
  refusal(tool, input) {
    const program = tool === 'Bash' && openPrompt(stringOf(input.command));
    if (!program) return undefined;
    return `this opens a "${program}" prompt, and Codex does not show the guard what is typed there. Give each command or statement on the command line, or in a here-document.`;
  },
};
