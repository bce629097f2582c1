import type { Policy } from '../../policy/policy.js';
import { hostAgents } from '../agents.js';
import { type EmittedFile, GENERATED_NOTE } from '../emitted.js';

export function exportCodex(policy: Policy): EmittedFile[] {
  return hostAgents(policy, 'codex').map(({ name, description, prompt, model, toolPolicy }) => {
    // Builds and tests write their own files, so only a role with no shell fits the read-only sandbox.
    const readOnly = !toolPolicy.includes('write') && !toolPolicy.includes('shell');
    const fields = {
      name,
      description,
      model,
      ...(readOnly && { sandbox_mode: 'read-only' }),
      developer_instructions: prompt,
    };
    // A JSON string is a TOML basic string.
    const lines = Object.entries(fields).map(([key, value]) => `${key} = ${JSON.stringify(value)}`);
    return { path: `agents/${name}.toml`, text: [`# ${GENERATED_NOTE}`, ...lines, ''].join('\n') };
  });
}
