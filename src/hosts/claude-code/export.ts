import type { Policy } from '../../policy/policy.js';
import type { EmittedFile } from '../emitted.js';
import { markdownAgents } from '../markdown-agents.js';

export function exportClaudeCode(policy: Policy): EmittedFile[] {
  return markdownAgents(policy, 'claude-code', {
    read: ['Read', 'Grep', 'Glob'],
    write: ['Edit', 'Write', 'NotebookEdit'],
    shell: ['Bash'],
    web: ['WebFetch', 'WebSearch'],
  });
}
