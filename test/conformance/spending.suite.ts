import { describe, expect, test } from 'vitest';
import { USAGE } from '../gateway/mock-provider.js';
import { writeFiles } from '../support/cli.js';
import { LEVELS, policyFiles, set } from '../support/policy.js';
import { codex } from './drivers/codex.js';
import { dsh } from './drivers/dsh.js';
import { opencode } from './drivers/opencode.js';
import { pi } from './drivers/pi.js';
import { qwenCode } from './drivers/qwen-code.js';
import { CART, FEATURE, guarded, LIGHT, outputOf, REVIEW, recorded, write } from './scenarios.js';

describe.each([codex, dsh, opencode, pi, qwenCode])('the tokens of $host', (driver) => {
  test('are all in runs, and replay reads the session as the guard saw it', async () => {
    const world = await guarded(driver);
    const steps = [write(world, 'src/cart.js', CART), { say: 'Finished.' }, ...(driver.runsGates ? [] : [REVIEW])];
    const { models, members } = await driver.play(world, FEATURE, steps);
    const { runs } = JSON.parse((await world.tiergate(['runs', '--json'])).stdout);
    expect(runs).toMatchObject([{ spend: { usage: { output: (models.length + members) * USAGE.output } } }]);

    const paths = [];
    if (driver === opencode) {
      const [{ session }] = recorded(world, 'start');
      writeFiles(world.home, { 'export.json': (await world.run('opencode', ['export', session])).stdout });
      paths.push(`${world.home}/export.json`);
    }
    const { sessions, totals } = JSON.parse((await world.tiergate(['replay', '--json', ...paths])).stdout);
    const turn = { tier: 'T2', files: ['src/cart.js'], reviewed: true, questions: 0, denials: 0 };
    expect([sessions, totals.skippedRows]).toMatchObject([[{ host: driver.host, turns: [turn] }], 0]);
    expect(totals.usage.output).toBeGreaterThanOrEqual(models.length * USAGE.output);
  });

  test('stop a task at its budget', async () => {
    const world = await guarded(driver);
    const policy = policyFiles({ [LEVELS]: set('tiers.T1.budget.tokens', 110) });
    writeFiles(world.project, Object.fromEntries(policy.map(({ path, text }) => [`.tiergate/${path}`, text])));
    const steps = ['version', 'fmt', 'validate', 'providers', 'graph', 'output', 'show'].map((word) => ({
      shell: `terraform ${word}`,
    }));
    const played = await driver.play(world, LIGHT, steps);
    expect(world.stubCalls(), outputOf(played)).toContain('terraform version');
    expect(world.stubCalls()).not.toContain('terraform show');
    expect(recorded(world, 'objection')[0]).toMatchObject({ rule: 'budget' });
  });
});
