import type { GuardEvent } from '../../guard/events.js';
import { type Fields, fieldsOf, textOf } from '../../json-fields.js';
import { patchedPaths } from '../apply-patch.js';
import { eventsOfMcpTool } from '../foreign-tools.js';
import type { HookHost } from '../hooks/protocol.js';

// Codex may put a namespace before the name of a team tool, with nothing between: `collaborationspawn_agent`.
function eventsOfTool(tool: string, input: Fields, call: string): GuardEvent[] {
  if (tool.startsWith('mcp__')) return eventsOfMcpTool(tool, input, call);
  const command = textOf(input.command) ?? '';
  // A patch may also come as a here-document in the shell.
  const patch: GuardEvent = { kind: 'write', call, paths: patchedPaths(command) };
  if (tool === 'apply_patch') return [patch];
  if (tool === 'Bash') return [{ kind: 'command', call, command }, ...(patch.paths.length > 0 ? [patch] : [])];
  if (tool.endsWith('spawn_agent')) {
    const title = textOf(input.message)
      ?.trim()
      .split(/[\n.。:：]/, 1)[0];
    return [
      {
        kind: 'spawn',
        call,
        members: [{ role: textOf(input.agent_type) ?? 'default', name: textOf(input.task_name), title }],
      },
    ];
  }
  const name = (textOf(input.target) ?? textOf(input.id))?.split('/').at(-1);
  if (name && /(?:send_input|followup_task)$/.test(tool)) return [{ kind: 'resume', call, name }];
  return tool.endsWith('spawn_agents_on_csv') ? [{ kind: 'swarm', call }] : [];
}

export const CODEX: HookHost = {
  matcher: '^(Bash|apply_patch|mcp__.*|.*(spawn_agent|spawn_agents_on_csv|send_input|followup_task))$',
  events: ['SessionStart', 'UserPromptSubmit', 'PreToolUse', 'PostToolUse', 'SubagentStop', 'Stop'],
  // Codex takes `ask` for a failed hook, and runs the tool.
  canAsk: () => false,
  eventsOfTool,
  startedBy: (response) =>
    textOf(fieldsOf(response).agent_id) ?? /^\{"agent_id": ?"([^"]+)"/.exec(textOf(response) ?? '')?.[1],
};
