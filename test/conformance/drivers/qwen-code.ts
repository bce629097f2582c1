import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { realHost, toolCall } from '../driver.js';

const SETTINGS = `{
  // Qwen Code allows comments.
  "security": { "auth": { "selectedType": "openai" } },
  "privacy": { "usageStatisticsEnabled": false },
  "general": { "enableAutoUpdate": false },
  "memory": { "enableManagedAutoMemory": false }
}
`;

export const qwenCode = realHost({
  host: 'qwen-code',
  setUp: (world) => world.writeHome({ '.qwen/settings.json': SETTINGS }),
  connect: (world, url) =>
    void Object.assign(world.env, { OPENAI_BASE_URL: url, OPENAI_API_KEY: 'unused', OPENAI_MODEL: 'mock' }),
  command: (prompt, args) => ['qwen', '--approval-mode', 'yolo', ...args, '-p', prompt],
  replies(step, { cwd }) {
    if ('write' in step) return [toolCall('write_file', { file_path: step.write, content: step.content })];
    if ('shell' in step) return [toolCall('run_shell_command', { command: step.shell })];
    // A model names only an agent type that it was offered.
    const subagent_type = existsSync(join(cwd, '.qwen/agents')) ? `tiergate-${step.delegate}` : 'general-purpose';
    return [
      toolCall('agent', { subagent_type, description: step.title, prompt: step.prompt, run_in_background: false }),
    ];
  },
});
