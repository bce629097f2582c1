import type { GuardEvent } from '../../guard/events.js';
import { type Fields, fieldsOf, objectsOf, stringOf, textOf } from '../../json-fields.js';
import { eventsOfMcpTool } from '../foreign-tools.js';
import type { HookHost } from '../hooks/protocol.js';
import { fileEvent, shellEvent, spawnEvent } from '../hooks/tools.js';

function eventsOfTool(tool: string, input: Fields, call: string): GuardEvent[] {
  switch (tool) {
    case 'write_file':
    case 'edit':
    case 'notebook_edit':
      return [fileEvent(input, call)];
    case 'run_shell_command':
    case 'monitor':
      return [shellEvent(input.command, call)];
    case 'agent':
      return [spawnEvent(input, call, 'general-purpose')];
    case 'send_message': {
      const name = textOf(input.task_id) ?? textOf(input.to);
      return name && name !== '*' ? [{ kind: 'resume', call, name }] : [];
    }
    case 'workflow':
      return [{ kind: 'swarm', call }];
    default:
      return eventsOfMcpTool(tool, input, call);
  }
}

export const QWEN_CODE: HookHost = {
  read(event) {
    const submitted = textOf(event.submitted_prompt);
    const running = objectsOf(event.background_tasks).filter(({ status }) => status === 'running');
    return {
      ...event,
      cwd: textOf(fieldsOf(event.tool_input).directory) ?? event.cwd,
      // A large paste is only a placeholder in `submitted_prompt`.
      prompt: submitted && !/\[Pasted /.test(submitted) ? submitted : event.prompt,
      // This event also follows each tool result, with no text. A prompt from the history is typed, and not submitted.
      source: submitted ? 'user' : textOf(event.prompt) ? undefined : 'system',
      error: stringOf(event.error).replace(/^Command: .*^Exit Code: (\d+)$.*/ms, 'Exit code $1'),
      background_tasks: event.background_tasks && running.map(() => ({ type: 'subagent' })),
    };
  },
  startFolder: () => process.env.QWEN_PROJECT_DIR,
  eventsOfTool,
  startedBy: (response) => /^task_id: (\S+)/m.exec(stringOf(fieldsOf(response).llmContent))?.[1],
};
