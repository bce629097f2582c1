import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { scratch, tiergate, writeFiles } from '../support/cli.js';
import { piEnv, runPi } from '../support/pi.js';
import { gatewayWith } from './harness.js';

const APIS = {
  'openai-chat': 'openai-completions',
  'openai-responses': 'openai-responses',
  anthropic: 'anthropic-messages',
};

function envFor(url, wire) {
  const baseUrl = wire === 'anthropic' ? url : `${url}/v1`;
  const env = piEnv({ baseUrl });
  const tiergate = {
    baseUrl,
    api: APIS[wire],
    apiKey: 'unused',
    models: ['auto', 'fast', 'slow'].map((id) => ({ id })),
  };
  writeFiles(env.PI_CODING_AGENT_DIR, {
    'models.json': JSON.stringify({ providers: { tiergate } }),
    'settings.json': JSON.stringify({ retry: { baseDelayMs: 1 } }),
  });
  return env;
}

const append = (word) => ({
  toolCall: { name: 'bash', arguments: JSON.stringify({ command: `echo ${word} >> notes` }) },
});

test.each(Object.keys(APIS))(
  'the real Pi finishes a task on %s through every fault, doing each step once',
  async (wire) => {
    const routing = { timeouts: { fastFirstTokenMs: 500 }, choice: { failedFastAttempts: 9 } };
    const { mock, url, calls } = await gatewayWith({ wire, routing });
    mock.script(
      'small',
      ...[{ status: 500 }, append('one')],
      ...[{ fail: 'hang' }, append('two')],
      ...[{ toolCall: { name: 'bash', arguments: '{"command": "echo cut >> notes' } }, append('three')],
      ...[{ ...append('lost'), fail: 'reset', after: 3 }, append('four')],
      // Pi sees these two break, and tries again by itself.
      { text: ['A fragment ', 'that ends'], fail: 'close', after: 1 },
      { text: ['Now to write.'], toolCall: { name: 'bash', arguments: '{"command": "echo cut >> notes' } },
      { status: 429, headers: { 'retry-after': '60' } },
    );
    mock.script('backup', append('five'), { status: 400, error: { code: 'context_length_exceeded' } });
    mock.script('big', append('six'), { status: 401 });
    const cwd = scratch();
    const run = await runPi(cwd, ['--model', 'tiergate/auto', '-p', 'Add some notes'], envFor(url, wire));
    expect(run).toEqual({ status: 0, stdout: 'Answer from backup.\n', stderr: '' });
    expect(readFileSync(join(cwd, 'notes'), 'utf8')).toBe('one\ntwo\nthree\nfour\nfive\nsix\n');
    const entries = await calls();
    expect(new Set(entries.map(({ task }) => task)).size).toBe(1);
    const faults = [
      'server',
      'timeout',
      'format',
      'connection',
      'connection',
      'format',
      'rate-limit',
      'overflow',
      'bad-key',
    ];
    expect(entries.flatMap((entry) => entry.faults ?? []).map(({ fault }) => fault)).toEqual(faults);
  },
);

test.each([
  ['Fix the typo', 'T1', []],
  ['[T2] Add an export feature', 'T2', ['big']],
])("the guard's own messages do not raise the gateway's grade: %s", async (prompt, tier, reviewers) => {
  const { mock, url, calls } = await gatewayWith();
  const write = { path: 'export.js', content: 'export const rows = [];\n' };
  mock.script('small', { toolCall: { name: 'write', arguments: JSON.stringify(write) } });
  mock.script('big', { text: ['- [low] notes:1: deploy the database migration to production\nVERDICT: pass'] });
  const cwd = scratch({ '.git/HEAD': '' });
  const env = envFor(url, 'openai-chat');
  expect(tiergate(cwd, ['install', 'pi'], { env: { ...env, PATH: '' } }).status).toBe(0);
  const pi = (...args) => runPi(cwd, ['--model', 'tiergate/auto', ...args], env);
  expect((await pi('-p', prompt)).status).toBe(0);
  expect((await pi('--continue', '-p', 'Thanks')).status).toBe(0);
  const entries = await calls();
  const isLead = ({ task }) => task === entries[0].task;
  expect(new Set(entries.filter(isLead).map((call) => `${call.tier} ${call.gear}`))).toEqual(new Set([`${tier} fast`]));
  expect(entries.filter((call) => !isLead(call)).map(({ model }) => model.split('/')[1])).toEqual(reviewers);
});
