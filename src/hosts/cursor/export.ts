import type { Policy } from '../../policy/policy.js';
import { hostAgents } from '../agents.js';
import type { EmittedFile } from '../emitted.js';
import { markdownFiles } from '../markdown-agents.js';

export function exportCursor(policy: Policy): EmittedFile[] {
  return markdownFiles(hostAgents(policy, 'cursor'), ({ model, toolPolicy }) => ({
    // The host may not know the gateway's models, so with no names of its own a member takes the lead's model.
    model: policy.models.hosts.cursor && model,
    // Builds and tests write their own files, so only a role with no shell can be read-only.
    readonly: !toolPolicy.includes('write') && !toolPolicy.includes('shell'),
  }));
}
