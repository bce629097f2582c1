import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { expect, test } from 'vitest';
import { modelsFile } from '../run/project.js';
import { commitAll, REPO, writeFiles } from '../support/cli.js';
import { type Step, scriptedModel, toolCall } from './driver.js';
import { pi } from './drivers/pi.js';
import { conformsAsPlugin, conformsInItsProject, LOOK, recoversUnattended } from './plugin-scenarios.js';
import { CART, conforms, guarded, HEAVY, LIGHT, outputOf, recorded, write } from './scenarios.js';
import { makeWorld, type World } from './world.js';

conforms(pi);
conformsAsPlugin(pi);
conformsInItsProject(pi, ['--approve']);
recoversUnattended(pi);

/** A session of Pi with a person at it, who gives `answers` to its questions. */
async function attended(world: World, steps: Step[], answers: string[] = []) {
  const calls = await scriptedModel(pi, world, steps);
  const child = world.start('pi', ['--mode', 'rpc']);
  const lines = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
  const send = (message: object) => child.stdin.write(`${JSON.stringify(message)}\n`);
  async function until(type: string, command: object) {
    send(command);
    for (;;) {
      const event = JSON.parse((await lines.next()).value);
      if (event.method === 'select') send({ type: 'extension_ui_response', id: event.id, value: answers.shift() });
      if (event.type === type) return;
    }
  }
  return {
    say: (message: string) => until('agent_settled', { type: 'prompt', message }),
    pick: (modelId: string) => until('response', { type: 'set_model', provider: 'mock', modelId }),
    models: () => calls.lead.map(({ model }) => model),
  };
}

test('the lead in pi changes gear with each task, until the user picks a model, which outlasts a restart', async () => {
  const world = await guarded(pi);
  const { say, pick, models } = await attended(world, []);
  for (const prompt of [LIGHT, HEAVY, `Never mind. ${LIGHT}`]) await say(prompt);
  await pick('slow');
  await say('Never mind. Fix the broken link in the README');
  expect(models()).toEqual(['fast', 'slow', 'fast', 'slow']);
  expect((await pi.play(world, `Never mind. ${LIGHT}`, [], ['--continue'])).models).toEqual(['slow']);
});

test('pi asks a person about an action', async () => {
  const world = await guarded(pi);
  const steps = [{ shell: 'terraform destroy' }, { shell: 'terraform apply' }];
  await (await attended(world, steps, ['confirm', 'refuse'])).say(LIGHT);
  expect(world.stubCalls()).toEqual(['terraform destroy']);
});

test('a fork in pi keeps the task', async () => {
  const world = await guarded(pi);
  await pi.play(world, HEAVY, [{ say: 'Here is the plan.' }]);
  const [{ transcript }] = recorded(world, 'start');
  const played = await pi.play(world, 'Go ahead', [write(world, 'src/cart.js', CART)], ['--fork', transcript]);
  expect([played.status, world.read('src/cart.js')], outputOf(played)).toEqual([3, undefined]);
});

test("an action in a script of pi's codemode is stopped", async () => {
  const world = await guarded(pi);
  const code = ['version', 'destroy'].map((verb) => `await tools.bash({ command: 'terraform ${verb}' });`).join('');
  const steps = [{ reply: toolCall('codemode', { code }) }];
  const played = await pi.play(world, LIGHT, steps, ['--tools', 'write,bash,codemode']);
  expect([played.status, world.stubCalls()], outputOf(played)).toEqual([3, ['terraform version']]);
});

test.each([
  ['Pi', 'pi', [], []],
  ['another host', 'dsh', [], []],
  ['another host, to watch', 'dsh', ['--watch'], ['terraform destroy']],
])('"run --agent pi" has the guard that was installed for %s', async (_, host, options, reached) => {
  const world = await guarded({ ...pi, host }, 'root', options);
  const { lead } = await scriptedModel(pi, world, [{ shell: 'terraform destroy' }, { write: 'a.md', content: 'A' }]);
  await world.tiergate(['init']);
  writeFiles(world.project, { '.tiergate/orchestration/models.yaml': modelsFile('fast', 'slow') });
  commitAll(world.project);
  const ended = await world.tiergate(['run', LIGHT, '--agent', 'pi', '--check', 'test -f a.md']);
  expect([lead.length > 1, world.stubCalls()], ended.stdout + ended.stderr).toEqual([true, reached]);
  expect(recorded(world, 'objection')).toHaveLength(1);
});

test("the first release's extension file still guards pi, until an install replaces it", async () => {
  const world = makeWorld();
  await pi.setUp?.(world);
  const file = '.pi/extensions/tiergate.js';
  const mark = '// Written by "tiergate install pi". "tiergate uninstall pi" removes it.';
  writeFiles(world.project, {
    [file]: `${mark}\nexport { default } from ${JSON.stringify(join(REPO, 'dist/pi.js'))};\n`,
  });
  const destroy = [{ shell: 'terraform destroy' }];
  expect(await pi.play(world, LIGHT, destroy, ['--approve'])).toMatchObject({ status: 3 });
  // Pi skips it in a project that is not trusted.
  expect(await world.tiergate(['doctor'])).toMatchObject({ status: 1, stdout: expect.stringContaining('install pi') });
  await world.tiergate(['install', 'pi']);
  expect(world.read(file)).toBeUndefined();
  expect(await pi.play(world, LIGHT, destroy)).toMatchObject({ status: 3 });
});

test('pi runs no tool in the project when the package is gone', async () => {
  const world = await guarded(pi);
  const folder = join(world.home, '.pi/agent/extensions');
  for (const file of readdirSync(folder).map((name) => join(folder, name)))
    writeFileSync(file, readFileSync(file, 'utf8').replace('/dist/', '/gone/'));
  expect((await pi.play(world, LIGHT, [LOOK])).told).toContain('Tiergate cannot be loaded');
});

test('doctor fails when Pi is set not to load the guard', async () => {
  const world = await guarded(pi);
  world.writeHome({ '.pi/agent/settings.json': JSON.stringify({ extensions: ['!tiergate*'] }) });
  expect(await world.tiergate(['doctor'])).toMatchObject({ status: 1, stdout: expect.stringContaining('not load') });
});
