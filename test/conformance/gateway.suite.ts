import { expect, onTestFinished, test } from 'vitest';
import { startGateway } from '../../src/gateway/server.js';
import { ledgerIn, modelsFor } from '../gateway/harness.js';
import { startMockProvider } from '../gateway/mock-provider.js';
import { writeFiles } from '../support/cli.js';
import { codex, script } from './drivers/codex.js';
import { dsh } from './drivers/dsh.js';
import { opencode } from './drivers/opencode.js';
import { pi } from './drivers/pi.js';
import { qwenCode } from './drivers/qwen-code.js';
import { guarded, HEAVY, LIGHT, recorded } from './scenarios.js';
import { makeWorld } from './world.js';

const SKILL = `---\nname: tidy\ndescription: Tidy text\n---\n${HEAVY}\n`;
const CODEX = ['exec', '--json', '-s', 'workspace-write', '-m', 'gpt-6-luna-auto'];

/** Puts a gateway in the project between the host and a mock. `finish` returns the calls in its ledger. */
async function throughGateway(host, world, settings, decide = undefined) {
  const mock = await startMockProvider({ decide });
  onTestFinished(mock.close);
  const models = modelsFor(mock, settings);
  const gateway = await startGateway({
    cwd: world.project,
    models,
    port: 0,
    env: { MAIN_KEY: 'k' },
    log: { write() {} },
  });
  host.connect(world, `${gateway.url}/v1`);
  const finish = async () => {
    await gateway.close();
    return (await ledgerIn(world.project)).filter(({ kind }) => kind === 'call');
  };
  return { mock, finish };
}

test('Codex: a skill, an approval review and a compaction leave a typo fix light', async () => {
  const world = makeWorld();
  await codex.setUp(world);
  writeFiles(world.project, { '.agents/skills/tidy/SKILL.md': SKILL });
  const replies = [
    script('exec_command', { cmd: 'true', sandbox_permissions: 'require_escalated', justification: 'x' }),
  ];
  const { mock, finish } = await throughGateway(
    codex,
    world,
    { wire: 'openai-responses' },
    () => replies.shift() ?? { text: '{"outcome":"deny"}' },
  );
  const settings = [
    'approvals_reviewer="auto_review"',
    'approval_policy="on-request"',
    'model_auto_compact_token_limit=100',
  ];
  await world.run('codex', [...CODEX, ...settings.flatMap((each) => ['-c', each]), `$tidy ${LIGHT}`]);
  const calls = await finish();
  const marks = mock.calls.map(({ headers }) => headers['x-codex-turn-metadata']).join();
  expect(marks).toContain('guardian_review');
  expect(marks).toContain('"compaction"');
  expect(mock.calls[0].raw).toContain(HEAVY);
  expect(new Set(calls.map(({ tier, gear }) => `${tier} ${gear}`))).toEqual(new Set(['T1 fast']));
});

test('Codex: the gear comes down when the guard begins a light task', async () => {
  const world = await guarded(codex);
  const { finish } = await throughGateway(codex, world, { wire: 'openai-responses' });
  await world.run('codex', [...CODEX, HEAVY]);
  await world.run('codex', [...CODEX, 'resume', '--last', 'Never mind. What does src/index.js export?']);
  const tasks = recorded(world, 'start').map(({ task, tier }) => ({ task, tier }));
  expect(tasks.map(({ tier }) => tier)).toEqual(['T3', 'T0']);
  expect(await finish()).toMatchObject([
    { ...tasks[0], gear: 'slow' },
    { ...tasks[1], gear: 'fast' },
  ]);
});

const DEEPSEEK = {
  gears: {
    fast: [{ provider: 'main', model: 'deepseek-v4-flash' }],
    slow: [{ provider: 'main', model: 'deepseek-v4-pro' }],
  },
};

test('DSH: its runtime context and title request leave a typo fix light', async () => {
  const world = makeWorld();
  await dsh.setUp(world);
  const auto = { id: 'agent-default-model', config: { provider: 'deepseek-official', model: 'auto' } };
  world.writeHome({ '.dsh/cordis.patch.yml': `- ${JSON.stringify(auto)}\n` });
  const { finish } = await throughGateway(dsh, world, DEEPSEEK);
  const [program, ...args] = dsh.command(LIGHT, []);
  await world.run(program, args);
  expect(await finish()).toMatchObject(Array(2).fill({ tier: 'T1', gear: 'fast' }));
});

test.each([dsh, opencode, pi, qwenCode])('$host: the lead’s calls have the id of the guard’s task', async (host) => {
  const world = await guarded(host);
  const { finish } = await throughGateway(host, world, DEEPSEEK);
  if (host === qwenCode) world.env.OPENAI_MODEL = 'auto';
  const [program, ...args] = host.command(LIGHT, []);
  await world.run(program, args);
  const [{ task }] = recorded(world, 'start');
  const calls = await finish();
  expect(calls.map((call) => call.task)).toContain(task);
  expect(new Set(calls.map(({ tier }) => tier))).toEqual(new Set(['T1']));
});
