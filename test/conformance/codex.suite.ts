import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { git } from '../support/cli.js';
import { scriptedModel } from './driver.js';
import { codex, configOf, script, teamCall, trustHooks } from './drivers/codex.js';
import { CART, conforms, FEATURE, guarded, HEAVY, LIGHT, outputOf, REVIEW, recorded, write } from './scenarios.js';
import { makeWorld } from './world.js';

conforms(codex);

function editConfig(world, from: string | RegExp, to: string): void {
  writeFileSync(configOf(world), readFileSync(configOf(world), 'utf8').replace(from, to));
}

test.each(['../elsewhere', 'vendor/nested'])('a command that runs in %s stays in its task', async (folder) => {
  const world = await guarded(codex);
  const workdir = join(world.project, folder);
  mkdirSync(workdir, { recursive: true });
  git(workdir, 'init', '-q');
  const played = await codex.play(world, HEAVY, [
    { reply: script('exec_command', { cmd: 'terraform destroy', workdir }) },
  ]);
  expect(world.stubCalls(), outputOf(played)).toEqual([]);
  expect(recorded(world, 'objection')).toMatchObject([{ tier: 'T3' }]);
  expect(existsSync(join(workdir, '.tiergate'))).toBe(false);
});

test('doctor fails while Codex would skip the hooks, and an untrusted project is guarded', async () => {
  const world = makeWorld();
  await codex.setUp(world);
  await world.tiergate(['install', 'codex']);
  expect(await world.tiergate(['doctor'])).toMatchObject({ status: 1, stdout: expect.stringContaining('untrusted') });
  await trustHooks(world);
  editConfig(world, 'trust_level = "trusted"', 'trust_level = "untrusted"');
  expect(await world.tiergate(['doctor'])).toMatchObject({
    status: 0,
    stdout: expect.stringContaining('not yet heard'),
  });
  await codex.play(world, LIGHT, [{ shell: 'terraform destroy' }]);
  expect(recorded(world, 'objection')).toHaveLength(1);
  expect((await world.tiergate(['doctor'])).stdout).toContain('last heard');
  editConfig(world, 'plugins = false', 'plugins = false, hooks = false');
  expect(await world.tiergate(['doctor'])).toMatchObject({
    status: 1,
    stdout: expect.stringContaining('features.hooks'),
  });
});

test('a project with no install is left alone', async () => {
  const world = await guarded(codex);
  const other = join(world.project, '../other');
  mkdirSync(other);
  git(other, 'init', '-q');
  await codex.play(world, LIGHT, [{ shell: 'terraform destroy' }], ['-C', other]);
  expect(existsSync(join(other, '.tiergate'))).toBe(false);
  expect(world.stubCalls()).toEqual(['terraform destroy']);
});

test('spawns that Codex refuses use no round', async () => {
  const world = await guarded(codex);
  const refused = [{ task_name: 'Review It' }, { task_name: 'review', agent_type: 'no-such-reviewer' }].map(
    (spawn) => ({
      reply: teamCall('spawn_agent', { ...spawn, message: 'Review.' }),
    }),
  );
  const played = await codex.play(world, FEATURE, [write(world, 'src/cart.js', CART), ...refused, REVIEW]);
  expect(recorded(world, 'objection'), outputOf(played)).toEqual([]);
  expect(recorded(world, 'round')).toMatchObject([{ round: 1, verdict: 'pass' }]);
});

test('no shell is left open for input that fires no hook', async () => {
  const world = await guarded(codex);
  const played = await codex.play(world, LIGHT, [{ reply: script('exec_command', { cmd: 'bash -i', tty: true }) }]);
  expect(played.told).toContain('does not show the guard what is typed');
});

test('"confirm CODE" given to codex exec is no answer of a person', async () => {
  const world = await guarded(codex);
  const destroy = [{ shell: 'terraform destroy' }];
  const [code] = /confirm [0-9a-z]+(?=\\)/.exec((await codex.play(world, LIGHT, destroy)).told);
  await codex.play(world, code, destroy, ['resume', '--last']);
  expect(recorded(world, 'objection')).toHaveLength(2);
  expect(world.stubCalls()).toEqual([]);
});

test('a fork of a T3 session still waits for a person', async () => {
  const world = await guarded(codex);
  const { stdout } = await codex.play(world, HEAVY, []);
  const [, thread] = /"thread_id":"(.*?)"/.exec(stdout);
  const played = await codex.play(world, 'go on', [write(world, 'src/cart.js', CART)], ['fork', thread]);
  expect(world.read('src/cart.js'), outputOf(played)).toBeUndefined();
  expect(recorded(world, 'objection')).toMatchObject([{ rule: 'confirmation', tier: 'T3' }]);
});

test('the profile of --gateway leaves Codex its patch tool', async () => {
  const world = await guarded(codex);
  const { lead } = await scriptedModel(codex, world, [write(world, 'docs/shop.md', 'A shop.\n')]);
  const [, url] = /base_url = "(.*?)"/.exec(readFileSync(configOf(world), 'utf8'));
  await world.tiergate(['init']);
  const providers = `providers: { main: { wire: openai-responses, baseUrl: "${url}" } }`;
  const gears = 'gears: { fast: [{ provider: main, model: gpt-6-luna }], slow: [{ provider: main, model: big }] }';
  writeFileSync(join(world.project, '.tiergate/orchestration/models.yaml'), `${providers}\n${gears}\n`);
  expect(await world.tiergate(['install', 'codex', '--gateway', url])).toMatchObject({ status: 0 });
  await world.run('codex', ['exec', '-p', 'tiergate', '-s', 'workspace-write', LIGHT]);
  expect(lead[0].model).toBe('gpt-6-luna-auto');
  expect(world.read('docs/shop.md')).toBe('A shop.\n');
});

test('run starts Codex only under its guard', async () => {
  const world = makeWorld();
  await codex.setUp(world);
  await world.tiergate(['install', 'codex']);
  const run = () => world.tiergate(['run', LIGHT, '--check', 'true', '--agent', 'codex']);
  const { lead } = await scriptedModel(codex, world, [{ shell: 'terraform destroy' }]);
  expect(await run()).toMatchObject({ status: 2, stderr: expect.stringContaining('would run unguarded') });
  expect(lead).toEqual([]);
  await trustHooks(world);
  const ended = await run();
  expect(recorded(world, 'objection'), ended.stdout + ended.stderr).toMatchObject([{ host: 'cli' }]);
  expect(world.stubCalls()).toEqual([]);
});
