import type { Policy } from '../../policy/policy.js';
import type { Capability } from '../../policy/policy.schema.js';
import { hostAgents } from '../agents.js';

const PERMISSIONS: Record<Capability, string[]> = {
  read: ['read', 'grep', 'glob'],
  write: ['edit'],
  shell: ['bash'],
  web: ['webfetch', 'websearch'],
};

/** The policy's members as OpenCode's config holds them. They only lose permissions, so the user's own rules stand. */
export function subagents(policy: Policy): Record<string, object> {
  const entries = hostAgents(policy, 'opencode').map(({ name, description, prompt, toolPolicy }) => {
    const lacking = Object.entries(PERMISSIONS).filter(
      ([capability]) => !toolPolicy.includes(capability as Capability),
    );
    const permission = Object.fromEntries(lacking.flatMap(([, names]) => names.map((each) => [each, 'deny'])));
    return [name, { mode: 'subagent', description, prompt, permission }];
  });
  return Object.fromEntries(entries);
}
