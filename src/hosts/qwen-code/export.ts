import type { Policy } from '../../policy/policy.js';
import type { EmittedFile } from '../emitted.js';
import { markdownFiles } from '../markdown-agents.js';

const TOOLS = {
  read: ['read_file', 'grep_search', 'glob'],
  write: ['edit', 'write_file', 'notebook_edit'],
  shell: ['run_shell_command'],
  web: ['web_fetch'],
};

export function exportQwenCode(policy: Policy): EmittedFile[] {
  return markdownFiles(policy, 'qwen-code', ({ toolPolicy }) => ({
    tools: toolPolicy.flatMap((capability) => TOOLS[capability]),
  }));
}
