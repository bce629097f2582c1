import { join } from 'node:path';
import { realHost, toolCall } from '../driver.js';
import { PACKAGES } from '../world.js';

// Pi has no subagents of its own.
const SUBAGENTS = join(PACKAGES, '@earendil-works/pi-coding-agent/examples/extensions/subagent/index.ts');

export const pi = realHost({
  host: 'pi',
  runsGates: true,
  setUp(world) {
    Object.assign(world.env, { PI_OFFLINE: '1', PI_SKIP_VERSION_CHECK: '1', PI_TELEMETRY: '0' });
    world.writeHome({
      '.pi/agent/settings.json': JSON.stringify({ defaultProvider: 'mock', defaultModel: 'slow' }),
      '.pi/agent/agents/a.md': '---\nname: tiergate-generalist\ndescription: Works.\n---\nWork.',
    });
  },
  connect(world, baseUrl) {
    const models = ['fast', 'slow', 'other'].map((id) => ({ id }));
    const mock = { baseUrl, api: 'openai-completions', apiKey: 'unused', models };
    world.writeHome({ '.pi/agent/models.json': JSON.stringify({ providers: { mock } }) });
  },
  command: (prompt, args) => ['pi', '-e', SUBAGENTS, ...args, '-p', prompt],
  replies(step) {
    if ('write' in step) return [toolCall('write', { path: step.write, content: step.content })];
    if ('shell' in step) return [toolCall('bash', { command: step.shell })];
    return [toolCall('subagent', { agent: `tiergate-${step.delegate}`, task: step.prompt })];
  },
  // The reviewer that the extension starts has no tool that writes.
  speakerOf: ({ body }) =>
    body.tools?.some((tool) => tool.function.name === 'write') === false ? 'member' : undefined,
});
