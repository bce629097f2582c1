import { realHost, toolCall } from '../driver.js';

const SWITCHED_OFF = ['AUTOUPDATE', 'MODELS_FETCH', 'DEFAULT_PLUGINS', 'LSP_DOWNLOAD', 'CLAUDE_CODE'];

export const opencode = realHost({
  host: 'opencode',
  setUp({ env }) {
    for (const name of SWITCHED_OFF) env[`OPENCODE_DISABLE_${name}`] = '1';
    // It tries to install its plugin library at each start.
    env.npm_config_offline = 'true';
  },
  connect(world, baseURL) {
    const models = { fast: {}, slow: {}, other: {} };
    const mock = { npm: '@ai-sdk/openai-compatible', options: { baseURL, apiKey: 'unused' }, models };
    world.writeHome({ '.config/opencode/opencode.json': JSON.stringify({ model: 'mock/slow', provider: { mock } }) });
  },
  command: (prompt, args) => ['opencode', 'run', ...args, prompt],
  replies(step) {
    if ('write' in step) return [toolCall('write', { filePath: step.write, content: step.content })];
    if ('shell' in step) return [toolCall('bash', { command: step.shell, description: 'Run a command' })];
    const { title: description, prompt, delegate } = step;
    return [toolCall('task', { description, prompt, subagent_type: `tiergate-${delegate}` })];
  },
});
