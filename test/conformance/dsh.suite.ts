import { expect, test } from 'vitest';
import { dsh } from './drivers/dsh.js';
import { conformsAsPlugin, recoversUnattended } from './plugin-scenarios.js';
import { conforms, guarded } from './scenarios.js';

const MODELS = { fast: 'deepseek-v4-flash', slow: 'deepseek-v4-pro' };

conforms(dsh);
conformsAsPlugin(dsh, MODELS);
recoversUnattended(dsh, MODELS);

test('doctor names a DSH profile that was made after the install, and one that disables the guard', async () => {
  const world = await guarded(dsh);
  await world.run('dsh', ['--profile', 'web', '--dump-config']);
  expect(await world.tiergate(['doctor'])).toMatchObject({ status: 1, stdout: expect.stringContaining('"web"') });
  await world.tiergate(['install', 'dsh']);
  expect(await world.tiergate(['doctor'])).toMatchObject({ status: 0 });
  world.writeHome({ '.dsh/cordis.patch.yml': '- { id: tiergate, disabled: true }\n' });
  expect(await world.tiergate(['doctor'])).toMatchObject({ status: 1, stdout: expect.stringContaining('disables') });
});
