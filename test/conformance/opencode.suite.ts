import { createInterface } from 'node:readline';
import { expect, test } from 'vitest';
import { type Step, scriptedModel } from './driver.js';
import { opencode } from './drivers/opencode.js';
import { conformsAsPlugin, conformsInItsProject, failure, LOOK, PLAIN_FEATURE } from './plugin-scenarios.js';
import { CART, conforms, guarded, HEAVY, LIGHT, outputOf, REVIEW, recorded, write } from './scenarios.js';
import type { World } from './world.js';

conforms(opencode);
conformsAsPlugin(opencode);
conformsInItsProject(opencode);

/** OpenCode as its terminal interface uses it: a server that is sent each prompt with the selected model. */
async function served(world: World, steps: Step[]) {
  const calls = await scriptedModel(opencode, world, steps);
  let url = '';
  for await (const line of createInterface({ input: world.start('opencode', ['serve', '--port', '0']).stdout })) {
    url = /http:\/\/127\.0\.0\.1:\d+/.exec(line)?.[0] ?? '';
    if (url) break;
  }
  const headers = { 'content-type': 'application/json' };
  const post = async (path: string, body = {}) =>
    (await fetch(url + path, { method: 'POST', headers, body: JSON.stringify(body) })).json();
  const { id } = await post('/session');
  const say = (text: string, modelID = 'slow', session = id) =>
    post(`/session/${session}/message`, { model: { providerID: 'mock', modelID }, parts: [{ type: 'text', text }] });
  return { calls, say, fork: () => post(`/session/${id}/fork`), models: () => calls.lead.map(({ model }) => model) };
}

test('the lead in opencode changes gear with each task, until the user picks a model', async () => {
  const { say, models } = await served(await guarded(opencode), []);
  for (const prompt of [LIGHT, HEAVY, `Never mind. ${LIGHT}`]) await say(prompt);
  await say(HEAVY, 'other');
  expect(models()).toEqual(['fast', 'slow', 'fast', 'other']);
});

test('the lead in opencode goes up when the fast model is refused, and does the work', async () => {
  const world = await guarded(opencode);
  const { say, models } = await served(world, [failure(403), write(world, 'docs/shop.md', 'A shop.\n')]);
  await say(LIGHT);
  await expect.poll(() => recorded(world, 'finish'), { timeout: 120_000 }).toHaveLength(1);
  expect([models(), world.read('docs/shop.md')]).toEqual([['fast', 'slow', 'slow'], 'A shop.\n']);
});

test('"opencode run" says what to do when the fast model is refused', async () => {
  const played = await opencode.play(await guarded(opencode), LIGHT, [failure(403)]);
  expect(played, outputOf(played)).toMatchObject({ status: 1, stderr: expect.stringContaining('--model') });
});

test('opencode takes a typed confirmation', async () => {
  const world = await guarded(opencode);
  const destroy = { shell: 'terraform destroy' };
  const { say, calls } = await served(world, [destroy, { say: 'It needs your answer.' }, destroy]);
  await say(LIGHT);
  expect(world.stubCalls()).toEqual([]);
  await say(String(/confirm [\da-f]{8,}/.exec(calls.lead[1].raw)));
  expect(world.stubCalls()).toEqual(['terraform destroy']);
});

test('a fork in opencode keeps the task', async () => {
  const world = await guarded(opencode);
  const steps = [{ say: 'Here is the plan.' }, write(world, 'src/cart.js', CART)];
  const { say, fork } = await served(world, steps);
  await say(HEAVY);
  await say('Go ahead', 'slow', (await fork()).id);
  expect(world.read('src/cart.js')).toBeUndefined();
  expect(recorded(world, 'objection')).toMatchObject([{ rule: 'confirmation', tier: 'T3' }]);
});

test('words before a tool call in opencode are no finish', async () => {
  const world = await guarded(opencode);
  const [look] = opencode.replies(LOOK, world);
  const steps = [write(world, 'src/cart.js', CART), { reply: { ...look, text: 'I will look around.' } }, REVIEW];
  const played = await opencode.play(world, PLAIN_FEATURE, steps);
  expect(played, outputOf(played)).toMatchObject({ status: 0, members: 1 });
  expect(played.told).not.toMatch(/a gate is owed|has not passed/);
  expect(recorded(world, 'objection')).toEqual([]);
});

test('doctor fails when OpenCode loads no plugins', async () => {
  const world = await guarded(opencode);
  world.env.OPENCODE_PURE = '1';
  expect(await world.tiergate(['doctor'])).toMatchObject({ status: 1, stdout: expect.stringContaining('not load') });
});
