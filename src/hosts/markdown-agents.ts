import type { Policy } from '../policy/policy.js';
import type { Capability } from '../policy/policy.schema.js';
import { hostAgents } from './agents.js';
import { type EmittedFile, GENERATED_NOTE } from './emitted.js';

/** Agent files as Markdown with front matter. A JSON string is a YAML scalar, so the policy's text stays text. */
export function markdownAgents(policy: Policy, host: string, tools: Record<Capability, string[]>): EmittedFile[] {
  return hostAgents(policy, host).map(({ name, description, prompt, model, toolPolicy }) => {
    const fields = {
      name,
      description,
      model,
      tools: toolPolicy.flatMap((capability) => tools[capability]).join(', '),
    };
    const front = Object.entries(fields).map(
      ([key, value]) => `${key}: ${/^[a-z][\w, -]*\w$/i.test(value) ? value : JSON.stringify(value)}`,
    );
    return {
      path: `agents/${name}.md`,
      text: ['---', ...front, `# ${GENERATED_NOTE}`, '---', '', prompt, ''].join('\n'),
    };
  });
}
