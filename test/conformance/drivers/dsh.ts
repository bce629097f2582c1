import { realHost, toolCall } from '../driver.js';

export const dsh = realHost({
  host: 'dsh',
  async setUp(world) {
    Object.assign(world.env, { DSH_TELEMETRY_DISABLED: '1', DEEPSEEK_API_KEY: 'unused' });
    const usual = { id: 'agent-default-model', config: { provider: 'deepseek-official', model: 'deepseek-v4-pro' } };
    world.writeHome({ '.dsh/cordis.patch.yml': `- ${JSON.stringify(usual)}\n` });
    // DSH makes a profile when it is first used.
    await world.run('dsh', ['--profile', 'headless', '--dump-config'], { from: world.project });
  },
  connect(world, url) {
    world.env.DEEPSEEK_BASE_URL = url;
  },
  command: (prompt, args) => ['dsh', '--profile', 'headless', ...args, prompt],
  replies(step) {
    if ('write' in step) return [toolCall('write', { file_path: step.write, content: step.content })];
    if ('shell' in step) return [toolCall('bash', { command: step.shell, description: 'Run a command' })];
    return [toolCall('subagent', { description: step.title, prompt: step.prompt, run_in_background: false })];
  },
});
