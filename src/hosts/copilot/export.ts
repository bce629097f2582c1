import type { Policy } from '../../policy/policy.js';
import { hostAgents } from '../agents.js';
import type { EmittedFile } from '../emitted.js';
import { markdownFiles } from '../markdown-agents.js';

const TOOLS = { read: ['read', 'search'], write: ['edit'], shell: ['execute'], web: ['web'] };

export function exportCopilot(policy: Policy): EmittedFile[] {
  return markdownFiles(hostAgents(policy, 'copilot'), ({ model, toolPolicy }) => ({
    // The host may not know the gateway's models, so with no names of its own a member takes the lead's model.
    model: policy.models.hosts.copilot && model,
    tools: toolPolicy.flatMap((capability) => TOOLS[capability]),
  }));
}
