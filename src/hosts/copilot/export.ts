import type { Policy } from '../../policy/policy.js';
import type { EmittedFile } from '../emitted.js';
import { markdownFiles } from '../markdown-agents.js';

const TOOLS = { read: ['read', 'search'], write: ['edit'], shell: ['execute'], web: ['web'] };

export function exportCopilot(policy: Policy): EmittedFile[] {
  return markdownFiles(policy, 'copilot', ({ toolPolicy }) => ({
    tools: toolPolicy.flatMap((capability) => TOOLS[capability]),
  }));
}
