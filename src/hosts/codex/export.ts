import type { Policy } from '../../policy/policy.js';
import { hostAgents, isReadOnly } from '../agents.js';
import { type EmittedFile, GENERATED_NOTE } from '../emitted.js';

export function exportCodex(policy: Policy): EmittedFile[] {
  return hostAgents(policy, 'codex').map((agent) => {
    const { name, description, prompt, model } = agent;
    const fields = {
      name,
      description,
      model,
      ...(isReadOnly(agent) && { sandbox_mode: 'read-only' }),
      developer_instructions: prompt,
    };
    // A JSON string is a TOML basic string.
    const lines = Object.entries(fields).map(([key, value]) => `${key} = ${JSON.stringify(value)}`);
    return { path: `agents/${name}.toml`, text: [`# ${GENERATED_NOTE}`, ...lines, ''].join('\n') };
  });
}
