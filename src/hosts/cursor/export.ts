import type { Policy } from '../../policy/policy.js';
import { isReadOnly } from '../agents.js';
import type { EmittedFile } from '../emitted.js';
import { markdownFiles } from '../markdown-agents.js';

export function exportCursor(policy: Policy): EmittedFile[] {
  return markdownFiles(policy, 'cursor', (agent) => ({ readonly: isReadOnly(agent) }));
}
