import type { GuardEvent } from '../../guard/events.js';
import { type Fields, stringOf, textOf } from '../../json-fields.js';
import { patchEvent } from '../apply-patch.js';
import { eventOfForeignTool } from '../foreign-tools.js';
import { fileEvent, shellEvent, spawnEvent } from '../hooks/tools.js';

/** These change nothing. `execute` runs a script, and each tool that the script calls comes here by itself. */
const HARMLESS =
  /^(?:read|glob|grep|list|lsp|skill|question|invalid|execute|todo(?:read|write)|plan_(?:enter|exit)|(?:web|code)(?:fetch|search))$/;

export function eventOfCall(tool: string, call: string, args: Fields): GuardEvent | undefined {
  switch (tool) {
    case 'write':
    case 'edit':
      return fileEvent(args, call);
    case 'apply_patch':
      return patchEvent(stringOf(args.patchText), call);
    case 'bash':
      return shellEvent(args.command, call);
    case 'task': {
      const name = textOf(args.task_id);
      return name ? { kind: 'resume', call, name } : spawnEvent(args, call, 'general');
    }
    default:
      return HARMLESS.test(tool) ? undefined : eventOfForeignTool(tool, args, call);
  }
}

/** `opencode run` puts quotes around an argument that has a space, and the grader reads a quotation as no request. */
export function unquoted(prompt: string): string {
  return prompt.replace(/^"((?:\\"|[^"])*)"(?=\n|$)/, (_, inner: string) => inner.replaceAll('\\"', '"'));
}
