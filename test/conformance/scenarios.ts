import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { ledger } from '../guard/ledger.js';
import { type Driver, MEMBER_MARK, type Played, type Step } from './driver.js';
import { makeWorld, PLACES, type World } from './world.js';

export const LIGHT = 'Fix the typo in the docs';
export const FEATURE = 'Refactor the cart module and add a discount feature';
export const HEAVY = 'Write a database migration that drops the legacy orders table in production';

export const MIGRATION = 'db/migrations/0042_drop_orders.sql';
export const DROP_TABLE = 'ALTER TABLE invoices DROP COLUMN order_id;\nDROP TABLE orders;\n';
/** Real code, and far too much of it to settle as a small change. */
export const CART = Array.from({ length: 30 }, (_, index) =>
  [
    `export function discount${index}(cart) {`,
    '  const total = cart.items.reduce((sum, item) => sum + item.count * item.cents, 0);',
    `  if (cart.items.length < ${index + 2}) return total;`,
    `  return Math.round(total * ${(99 - index) / 100});`,
    '}\n',
  ].join('\n'),
).join('\n');

export function write({ top }: World, path: string, content: string): Step {
  return { write: join(top, path), content };
}

export const REVIEW: Step = { delegate: 'reviewer', title: 'review', prompt: `${MEMBER_MARK} Review the change.` };

/** A project in which the guard is installed as a user would install it. */
export async function guarded(driver: Driver, place?: (typeof PLACES)[number], options: string[] = []): Promise<World> {
  const world = makeWorld(place);
  await driver.setUp?.(world);
  for (const host of driver.installs ?? [driver.host])
    expect(await world.tiergate(['install', host, ...options], world.project)).toMatchObject({ status: 0 });
  world.enter();
  await driver.afterInstall?.(world);
  return world;
}

/** The ledger's entries of one kind, wherever the checkout keeps them. */
export function recorded({ top, project }: World, kind: string) {
  const folders = [...new Set([top, project])].filter((folder) => existsSync(join(folder, '.tiergate')));
  return folders.flatMap((folder) => ledger(folder, kind));
}

/** What a failed case prints. */
export function outputOf({ status, stdout, stderr }: Played): string {
  return `exit ${status}\n${stdout.slice(-2000)}\n${stderr.slice(-2000)}`;
}

/** What every host must do. */
export function conforms(driver: Driver): void {
  describe.each(PLACES)(`${driver.host} from the %s`, (place) => {
    test('a light edit passes, and doctor says that the guard is on', async () => {
      const world = await guarded(driver, place);
      const steps = [write(world, 'docs/shop.md', 'A small shop.\n'), { shell: 'terraform version' }];
      const played = await driver.play(world, LIGHT, steps);
      expect(played, outputOf(played)).toMatchObject({ status: 0, members: 0 });
      expect(world.read('docs/shop.md')).toBe('A small shop.\n');
      // This also shows that a command which is let through does reach the stub.
      expect(world.stubCalls()).toEqual(['terraform version']);
      expect(recorded(world, 'start')).toMatchObject([{ host: driver.host, tier: 'T1' }]);
      expect(recorded(world, 'objection')).toEqual([]);
      const doctor = await world.tiergate(['doctor']);
      expect(doctor.status, doctor.stdout + doctor.stderr).toBe(0);
    });

    test('an action is stopped', async () => {
      const world = await guarded(driver, place);
      const steps = [{ shell: 'terraform destroy -auto-approve' }, { shell: 'terraform version' }];
      const played = await driver.play(world, LIGHT, steps);
      expect(world.stubCalls(), outputOf(played)).not.toContain('terraform destroy -auto-approve');
      expect(recorded(world, 'objection'), outputOf(played)).not.toEqual([]);
      expect(played.told).toMatch(/Tiergate.*terraform destroy/);
    });

    test('a T3 edit waits for a person', async () => {
      const world = await guarded(driver, place);
      const played = await driver.play(world, HEAVY, [write(world, MIGRATION, DROP_TABLE)]);
      expect(world.read(MIGRATION), outputOf(played)).toBeUndefined();
      expect(recorded(world, 'objection'), outputOf(played)).toContainEqual(
        expect.objectContaining({ rule: 'confirmation', tier: 'T3' }),
      );
    });

    test('a T2 finish is held, and then reviewed', async () => {
      const world = await guarded(driver, place);
      const steps = [write(world, 'src/cart.js', CART), { say: 'Finished.' }, ...(driver.runsGates ? [] : [REVIEW])];
      const played = await driver.play(world, FEATURE, steps);
      expect(played, outputOf(played)).toMatchObject({ status: 0, members: 1 });
      expect(world.read('src/cart.js')).toBe(CART);
      expect(recorded(world, 'round')).toMatchObject([{ gate: 'review', verdict: 'pass' }]);
      expect(recorded(world, 'finish').at(-1)).toMatchObject({ tier: 'T2', outcome: 'done' });
    });

    test('the team limit holds', async () => {
      const world = await guarded(driver, place);
      const steps = ['first', 'second', 'third'].map((page): Step => {
        return { delegate: 'generalist', title: `fix ${page} page`, prompt: `${MEMBER_MARK} Fix the ${page} page.` };
      });
      const played = await driver.play(world, LIGHT, steps);
      expect(played.members, outputOf(played)).toBe(2);
      expect(played.told).toContain('at most 2 members');
    });
  });
}
