import { mkdirSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { commitAll, REPO } from '../support/cli.js';
import type { Driver, Step } from './driver.js';
import { CART, DROP_TABLE, guarded, HEAVY, LIGHT, MIGRATION, outputOf, REVIEW, recorded, write } from './scenarios.js';
import { makeWorld } from './world.js';

/** A T2 request that the router leaves in the fast gear. */
export const PLAIN_FEATURE = 'Add a discount feature to the cart';
export const LOOK: Step = { shell: 'ls' };

export const failure = (status: number): Step => ({ reply: { status, headers: { 'retry-after-ms': '1' } } });

/** What a host that loads the guard as a plugin must do besides. Its default model is `slow`. */
export function conformsAsPlugin(driver: Driver, { fast, slow } = { fast: 'fast', slow: 'slow' }): void {
  describe(`${driver.host} with no person present`, () => {
    test.each([
      ['a T3 edit', HEAVY, (world) => write(world, MIGRATION, DROP_TABLE)],
      ['an action', LIGHT, () => ({ shell: 'terraform destroy' })],
    ])('exits with 3 when %s waits, and says how to confirm it', async (_, prompt, step) => {
      const world = await guarded(driver);
      const played = await driver.play(world, prompt, [step(world)]);
      expect(played, outputOf(played)).toMatchObject({
        status: 3,
        stderr: expect.stringContaining('tiergate confirm'),
      });
    });

    test('repairs in the slow gear, and exits with 1 when the review does not pass', async () => {
      const world = await guarded(driver);
      const round = (content: string): Step[] => [
        write(world, content === CART ? 'src/cart.js' : 'src/repair.js', content),
        { say: 'Finished.' },
        ...(driver.runsGates ? [] : [REVIEW]),
      ];
      const report = '- [high] src/cart.js:3: the total is wrong\nVERDICT: needs_revision';
      const played = await driver.play(world, PLAIN_FEATURE, [...round(CART), ...round(`${CART}\n`)], [], report);
      expect(played, outputOf(played)).toMatchObject({ status: 1, stderr: expect.stringContaining('total is wrong') });
      expect(played.memberModels).toEqual([slow, slow]);
      expect(played.models?.slice(0, 2)).toEqual([fast, fast]);
      expect(new Set(played.models?.slice(3))).toEqual(new Set([slow]));
    });

    test('only records under --watch', async () => {
      const world = await guarded(driver, 'root', ['--watch']);
      const played = await driver.play(world, LIGHT, [write(world, MIGRATION, DROP_TABLE)]);
      expect(played, outputOf(played)).toMatchObject({ status: 0, models: [slow, slow] });
      expect(world.read(MIGRATION)).toBe(DROP_TABLE);
      expect(recorded(world, 'objection')[0]).toMatchObject({ rule: 'confirmation', watch: true });
    });

    test('counts an event once when it is installed for the user too', async () => {
      const world = await guarded(driver);
      expect(await world.tiergate(['install', driver.host, '--user'])).toMatchObject({ status: 0 });
      const played = await driver.play(world, LIGHT, [LOOK]);
      expect(played.stderr.match(/Tiergate: T1/g), outputOf(played)).toHaveLength(1);
      expect(recorded(world, 'finish')).toHaveLength(1);
    });
  });

  describe(`the lead in ${driver.host}`, () => {
    test('does light work in the fast gear, says so, and leaves the default model as it was', async () => {
      const world = await guarded(driver);
      const played = await driver.play(world, LIGHT, [LOOK]);
      expect(played, outputOf(played)).toMatchObject({ status: 0, models: [fast, fast] });
      expect(played.stderr).toContain(`switched to ${fast}`);
      expect((await world.tiergate(['doctor'])).stdout).toContain(`${fast} (fast) and ${slow} (slow)`);
      expect(await world.tiergate(['uninstall', driver.host])).toMatchObject({ status: 0 });
      expect((await driver.play(world, LIGHT, [])).models).toEqual([slow]);
    });

    test('does a T3 task in the slow gear', async () => {
      const played = await driver.play(await guarded(driver), HEAVY, [LOOK]);
      expect(played.models, outputOf(played)).toEqual([slow, slow]);
    });

    test('goes up as soon as light work turns out to be T3', async () => {
      const world = await guarded(driver);
      const played = await driver.play(world, LIGHT, [LOOK, write(world, MIGRATION, DROP_TABLE)]);
      expect(played.models, outputOf(played)).toEqual([fast, fast, slow]);
    });

    test('goes up after the fast model has failed twice', async () => {
      const played = await driver.play(await guarded(driver), LIGHT, [failure(503), failure(503), LOOK]);
      expect(played.status, outputOf(played)).toBe(0);
      expect([...(played.models ?? []).slice(0, 2), played.models?.at(-1)]).toEqual([fast, fast, slow]);
    });
  });
}

/** For a host whose install acts in one project, and whose command takes `--model`. `trusting` makes it trust the project. */
export function conformsInItsProject(driver: Driver, trusting: string[] = []): void {
  test(`${driver.host} stays on a model that the user picks`, async () => {
    const world = await guarded(driver);
    const played = await driver.play(
      world,
      LIGHT,
      [LOOK, write(world, MIGRATION, DROP_TABLE)],
      ['--model', 'mock/other'],
    );
    expect(played.models, outputOf(played)).toEqual(['other', 'other', 'other']);
  });

  test(`${driver.host} is guarded by the committed file of a project that depends on Tiergate`, async () => {
    const world = makeWorld();
    await driver.setUp?.(world);
    mkdirSync(join(world.project, 'node_modules'));
    symlinkSync(REPO, join(world.project, 'node_modules/tiergate'));
    const { changes } = JSON.parse((await world.tiergate(['install', driver.host, '--json'])).stdout);
    // A teammate has only what is in the project.
    rmSync(changes.find(({ file }) => file.startsWith(world.home)).file);
    const played = await driver.play(world, LIGHT, [{ shell: 'terraform destroy' }], trusting);
    expect([played.status, world.stubCalls()], outputOf(played)).toEqual([3, []]);
  });

  test(`${driver.host} is left alone in another project`, async () => {
    const world = await guarded(driver);
    world.writeHome({ 'other/README.md': '' });
    commitAll(`${world.home}/other`);
    const elsewhere = { ...world, run: (program, args) => world.run(program, args, { from: `${world.home}/other` }) };
    const played = await driver.play(elsewhere, LIGHT, [{ shell: 'terraform destroy' }]);
    expect(played, outputOf(played)).toMatchObject({ status: 0, models: ['slow', 'slow'] });
    expect(world.stubCalls()).toEqual(['terraform destroy']);
  });
}

/** For a host that lets a plugin go on with an unattended run after a failed request. */
export function recoversUnattended(driver: Driver, { fast, slow } = { fast: 'fast', slow: 'slow' }): void {
  test(`the lead in ${driver.host} goes up when the fast model is refused, and does the work`, async () => {
    const world = await guarded(driver);
    const steps = [failure(403), write(world, 'docs/shop.md', 'A shop.\n'), { say: 'Mended.' }];
    const played = await driver.play(world, LIGHT, steps);
    expect(played, outputOf(played)).toMatchObject({ status: 0, models: [fast, slow, slow] });
    expect(played.stdout).toContain('Mended.');
    expect(world.read('docs/shop.md')).toBe('A shop.\n');
  });
}
