import { expect, test } from 'vitest';
import { writeFiles } from '../support/cli.js';
import { toolCall } from './driver.js';
import { qwenCode } from './drivers/qwen-code.js';
import { CART, conforms, FEATURE, guarded, LIGHT, outputOf, REVIEW, recorded, write } from './scenarios.js';

conforms(qwenCode);

test('a reviewer in the background is waited for, and one that does not exist uses no round', async () => {
  const world = await guarded(qwenCode);
  const review = (subagent_type) => ({
    reply: toolCall('agent', { subagent_type, description: 'review', prompt: REVIEW.prompt, run_in_background: true }),
  });
  const steps = [write(world, 'src/cart.js', CART), review('none'), review('none'), review('tiergate-reviewer')];
  const played = await qwenCode.play(world, FEATURE, steps);
  expect(recorded(world, 'round'), outputOf(played)).toMatchObject([{ round: 1, verdict: 'pass' }]);
  expect(recorded(world, 'start')).toHaveLength(1);
  expect(new Set(recorded(world, 'finish').map(({ outcome }) => outcome))).toEqual(new Set(['done']));
});

test.each([
  [{ hooks: { PreToolUse: [{ hooks: [{ type: 'command', command: 'true' }] }] } }, true],
  [{ disableAllHooks: true }, false],
])('with %j in the project, doctor tells what happens', async (settings, isOn) => {
  const world = await guarded(qwenCode);
  writeFiles(world.project, { '.qwen/settings.json': JSON.stringify(settings) });
  await qwenCode.play(world, LIGHT, [{ shell: 'terraform destroy' }]);
  expect(world.stubCalls()).toHaveLength(isOn ? 0 : 1);
  expect((await world.tiergate(['doctor'])).status).toBe(isOn ? 0 : 1);
});
