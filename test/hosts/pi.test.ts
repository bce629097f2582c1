import { existsSync, readFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { createInterface } from 'node:readline';
import { describe, expect, test } from 'vitest';
import { ledger } from '../guard/ledger.js';
import { REPO, scratch, tiergate, writeFiles } from '../support/cli.js';
import { mockModel, piEnv, runPi, startPi, textOf } from '../support/pi.js';
import { hasTerminal, inTerminal } from '../support/terminal.js';

const write = (path, content = 'new') => ({ tool: 'write', args: { path, content } });
const code = (name) => Array.from({ length: 60 }, (_, line) => `export const ${name}${line} = ${line};\n`).join('');
const MIGRATION = 'db/migrations/0042_drop.sql';
const SUBAGENT = join(REPO, 'node_modules/@mariozechner/pi-coding-agent/examples/extensions/subagent/index.ts');
const lastText = ({ messages }) => textOf(messages.at(-1));

async function setUp(script, installArgs = []) {
  const project = scratch({ '.git/HEAD': '' });
  const model = await mockModel(script);
  const env = piEnv(model);
  expect(tiergate(project, ['install', 'pi', ...installArgs], { env }).status).toBe(0);
  return { project, env, requests: model.requests, pi: (prompt) => runPi(project, ['-p', prompt], env) };
}

// The conformance suite runs the newest Pi, which needs a newer Node.
describe('the last Pi for Node 20', () => {
  test('runs a T1 task, loaded as a package, with the rules of its tier', async () => {
    const project = scratch();
    const model = await mockModel([write('README.md')]);
    const run = await runPi(project, ['-e', REPO, '-p', 'fix the typo in the README'], piEnv(model));
    expect(run).toMatchObject({ status: 0, stdout: 'Done.\n', stderr: expect.stringMatching(/^Tiergate: T1: .*\n$/) });
    expect(readFileSync(join(project, 'README.md'), 'utf8')).toBe('new');
    expect(model.requests).toHaveLength(2);
    expect(lastText(model.requests[0])).toContain('Tier T1');
    expect(ledger(project).map(({ kind }) => kind)).toEqual(['start', 'finish']);
    expect(existsSync(ledger(project)[0].transcript)).toBe(true);
  });

  test.skipIf(!hasTerminal)('blocks an unattended T3, and runs it once after a person has confirmed', async () => {
    let version = 0;
    const { project, pi } = await setUp(({ model, messages }) =>
      model === 'slow' || messages.length > 3 ? 'Done.' : write('a.js', code(`v${++version}_`)),
    );
    const deploy = () => pi('deploy the billing service to production');
    expect(await deploy()).toMatchObject({ status: 3, stderr: expect.stringContaining('tiergate confirm') });
    expect((await inTerminal(project, ['confirm'], ['confirm'])).status).toBe(0);
    // It is confirmed, and gets as far as its requirements, which this model does not pass.
    expect(await deploy()).toMatchObject({ status: 1, stderr: expect.stringContaining('has not passed') });
    expect((await deploy()).status).toBe(3);
  });

  test('stops a migration write, and a model that keeps trying', async () => {
    const { project, requests, pi } = await setUp(() => write(MIGRATION));
    const run = await pi('fix the typo');
    expect(run).toMatchObject({ status: 3, stderr: expect.stringContaining(MIGRATION) });
    expect(existsSync(join(project, MIGRATION))).toBe(false);
    expect(lastText(requests[1])).toContain('a person must confirm');
    expect(requests.length).toBeLessThanOrEqual(4);
  });

  test('reviews T2 work itself on the slow model, hands back the findings, and leaves the default model', async () => {
    const { project, env, requests, pi } = await setUp({
      fast: [
        write('cart.js', code('one')),
        'Finished.',
        write('cart.js', `${code('one')}repair();\n`),
        'Repaired.',
        'All reviewed.',
      ],
      slow: [
        { tool: 'bash', args: { command: 'echo hacked > cart.js' } },
        '- [high] cart.js:1: the total is wrong\nVERDICT: needs_revision',
        'VERDICT: pass',
      ],
    });
    expect(await pi('refactor the cart module')).toMatchObject({ status: 0, stdout: 'All reviewed.\n' });
    expect(requests.map(({ model }) => model[0]).join('')).toBe('ffssffsf');
    expect(lastText(requests[2])).toMatch(/refactor the cart module.*cart\.js.*\+export const one0/s);
    expect(lastText(requests[6])).toMatch(/the total is wrong.*\+repair/s);
    expect(lastText(requests[6])).not.toMatch(/refactor the cart module|one0 /);
    expect(requests[2].tools.map((tool) => tool.function.name)).not.toContain('write');
    expect(lastText(requests[3])).toContain('you change no project file');
    expect(lastText(requests[4])).toContain('the total is wrong');
    expect(ledger(project, 'round').map(({ verdict }) => verdict)).toEqual(['needs_revision', 'pass']);
    expect(ledger(project, 'finish')).toMatchObject([{ outcome: 'done', tier: 'T2' }]);
    expect(JSON.parse(readFileSync(join(env.PI_CODING_AGENT_DIR, 'settings.json'), 'utf8')).defaultModel).toBe('fast');
  });

  test('fails with the open findings when the rounds run out', async () => {
    const failing = '- [blocker] cart.js:1: loses orders\nVERDICT: needs_revision';
    const { project, pi } = await setUp({
      fast: [
        write('cart.js', code('a')),
        'Finished.',
        write('cart.js', code('b')),
        'Repaired.',
        write('cart.js', code('c')),
        'It passed, honestly.',
      ],
      slow: [failing, failing, 'VERDICT: pass'],
    });
    expect(await pi('refactor the cart module')).toMatchObject({
      status: 1,
      stderr: expect.stringMatching(/NOT passed.*loses orders/s),
    });
    expect(ledger(project, 'round')).toHaveLength(2);
  });

  test("asks through Pi's own prompt, again after a refusal, and once only", async () => {
    const { project, env } = await setUp({
      fast: [write('a.js'), 'Stopped.', write('a.js'), write('b.js')],
      slow: Array(4).fill('VERDICT: pass'),
    });
    const child = startPi(project, ['--mode', 'rpc'], env);
    const send = (message) => child.stdin.write(`${JSON.stringify(message)}\n`);
    const prompt = { type: 'prompt', message: 'deploy the billing service to production' };
    const answers = ['refuse', 'confirm'];
    send(prompt);
    for await (const line of createInterface({ input: child.stdout })) {
      const event = JSON.parse(line);
      if (event.method === 'select') send({ type: 'extension_ui_response', id: event.id, value: answers.shift() });
      if (event.type === 'agent_end') send({ type: 'get_state' });
      if (event.command !== 'get_state') continue;
      if (answers.length === 0) break;
      send(event.data.isStreaming ? { type: 'get_state' } : prompt);
    }
    expect(ledger(project, 'confirmation').map(({ answer, via }) => `${answer} ${via}`)).toEqual([
      'refused host',
      'confirmed host',
    ]);
    expect(existsSync(join(project, 'b.js'))).toBe(true);
  });

  test("counts the agents of the sample subagent extension, and stops a child's migration write", async () => {
    const worker = { agent: 'tiergate-generalist', task: 'fix the typo' };
    const subagent = (args) => ({ tool: 'subagent', args });
    const { project, env, requests } = await setUp([
      subagent({ tasks: [worker, worker, worker] }),
      subagent(worker),
      write(MIGRATION),
    ]);
    writeFiles(env.PI_CODING_AGENT_DIR, {
      'agents/a.md': '---\nname: tiergate-generalist\ndescription: Works.\n---\nWork.',
    });
    await runPi(project, ['-e', SUBAGENT, '-p', 'fix the typo'], env);
    expect(lastText(requests[1])).toContain('at most 2 members');
    expect(lastText(requests[3])).toContain('a person must confirm');
    expect([ledger(project, 'start').length, ledger(project, 'spawn').length]).toEqual([1, 1]);
    expect(existsSync(join(project, MIGRATION))).toBe(false);
  });

  test.skipIf(!hasTerminal)('takes a confirmed T3 through its requirements, verification and review', async () => {
    const { project, requests, pi } = await setUp({
      fast: [write('a.js'), 'Stopped.', write('a.js', 'early'), write('b.js'), 'Finished.', 'All checked.'],
      slow: ['- [high] which region?\nVERDICT: needs_revision', 'R1: no downtime\nVERDICT: pass', 'LGTM', 'LGTM'],
    });
    await pi('deploy the billing service to production');
    await inTerminal(project, ['confirm'], ['confirm']);
    requests.length = 0;
    expect(await pi('deploy the billing service to production')).toMatchObject({ status: 0, stdout: 'All checked.\n' });
    expect(requests.map(({ model }) => model[0]).join('')).toBe('fsfsfssf');
    expect(['a.js', 'b.js'].map((name) => existsSync(join(project, name)))).toEqual([false, true]);
    expect(lastText(requests[2])).toContain('which region?');
    for (const told of [4, 5, 6]) expect(lastText(requests[told])).toContain('R1: no downtime');
    expect(ledger(project, 'finish').at(-1)).toMatchObject({ outcome: 'done', settled: 'T3' });
  });

  test("reviews a T3 request's first action itself, before a person is asked", async () => {
    const rollOut = { tool: 'bash', args: { command: 'no-such-tool deploy api' } };
    const { requests, pi } = await setUp({
      fast: [rollOut, rollOut, 'Stopped.'],
      slow: ['- [high] wrong region\nVERDICT: needs_revision', 'VERDICT: pass'],
    });
    expect(await pi('deploy the billing service to production')).toMatchObject({ status: 3 });
    expect(requests.map(({ model }) => model[0]).join('')).toBe('fsfsf');
    expect([1, 2, 4].map((at) => lastText(requests[at]))).toEqual(
      ['no-such-tool deploy api', 'wrong region', 'a person must confirm'].map((text) => expect.stringContaining(text)),
    );
  });

  test('tells doctor that it loads the guard, and keeps its model', async () => {
    const { project, env } = await setUp([]);
    const PATH = [join(REPO, 'node_modules/.bin'), env.PATH].join(delimiter);
    expect(tiergate(project, ['doctor'], { env: { ...env, PATH } })).toMatchObject({
      status: 0,
      stdout: expect.stringContaining('keeps its model'),
    });
  });

  test('only records under --watch', async () => {
    const { project, pi } = await setUp([write(MIGRATION)], ['--watch']);
    expect(await pi('fix the typo')).toMatchObject({ status: 0, stderr: '' });
    expect(existsSync(join(project, MIGRATION))).toBe(true);
    expect(ledger(project, 'objection')).toMatchObject([{ rule: 'confirmation', watch: true }]);
  });
});
