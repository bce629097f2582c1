import type { Policy } from '../policy/policy.js';
import type { Capability } from '../policy/policy.schema.js';
import { type HostAgent, hostAgents } from './agents.js';
import { type EmittedFile, GENERATED_NOTE } from './emitted.js';

/** Agent files as Markdown with front matter. A JSON string is a YAML scalar, so the policy's text stays text. */
export function markdownFiles(policy: Policy, host: string, fieldsOf: (agent: HostAgent) => object): EmittedFile[] {
  return hostAgents(policy, host).map((agent) => {
    const { name, description, prompt } = agent;
    // The host may not know the gateway's models, so with no names of its own a member takes the lead's model.
    const model = policy.models.hosts[host] && agent.model;
    const fields = Object.entries({ name, description, model, ...fieldsOf(agent) }).filter(
      ([, value]) => value !== undefined,
    );
    const front = fields.map(
      ([key, value]) =>
        `${key}: ${typeof value === 'string' && /^[a-z][\w, -]*\w$/i.test(value) ? value : JSON.stringify(value)}`,
    );
    return {
      path: `agents/${name}.md`,
      text: ['---', ...front, `# ${GENERATED_NOTE}`, '---', '', prompt, ''].join('\n'),
    };
  });
}

/** Agent files that name a model, and list the tools of each member's capabilities. */
export function markdownAgents(policy: Policy, host: string, tools: Record<Capability, string[]>): EmittedFile[] {
  return markdownFiles(policy, host, ({ model, toolPolicy }) => ({
    model,
    tools: toolPolicy.flatMap((capability) => tools[capability]).join(', '),
  }));
}
