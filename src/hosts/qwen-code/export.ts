import type { Policy } from '../../policy/policy.js';
import { hostAgents } from '../agents.js';
import type { EmittedFile } from '../emitted.js';
import { markdownFiles } from '../markdown-agents.js';

const TOOLS = {
  read: ['read_file', 'grep_search', 'glob'],
  write: ['edit', 'write_file', 'notebook_edit'],
  shell: ['run_shell_command'],
  web: ['web_fetch'],
};

export function exportQwenCode(policy: Policy): EmittedFile[] {
  return markdownFiles(hostAgents(policy, 'qwen-code'), ({ model, toolPolicy }) => ({
    // The host may not know the gateway's models, so with no names of its own a member takes the lead's model.
    model: policy.models.hosts['qwen-code'] && model,
    tools: toolPolicy.flatMap((capability) => TOOLS[capability]),
  }));
}
