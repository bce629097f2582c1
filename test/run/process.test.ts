import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { claim } from '../../src/run/checkpoints.js';
import { runProcess } from '../../src/run/process.js';
import { startOf } from '../../src/run/process-table.js';
import { scratch } from '../support/cli.js';
import { isAlive } from './project.js';

/** Each ignores SIGTERM and prints its pid: a plain child, one with no environment, and a daemon. */
const CHILDREN = "trap '' TERM; sleep 60 & echo $!; env -i sleep 60 & echo $!; setsid sh -c 'sleep 60 & echo $!';";

describe.skipIf(process.platform !== 'linux')('on Linux', () => {
  test.each([
    ['its timeout', `${CHILDREN} env -i setsid sleep 60 & echo $!; trap - TERM; wait`, 1, 'timeout'],
    ['its own end', CHILDREN, 60, undefined],
  ])('a command leaves no process behind at %s, and ends no other', async (_, command, timeoutSeconds, endedBy) => {
    const running = runProcess({ command, cwd: scratch(), timeoutSeconds });
    const bystander = spawn('sleep', ['60']);
    onTestFinished(() => void bystander.kill());
    const ending = await running;
    expect(ending).toMatchObject({ endedBy, output: expect.stringMatching(/^\d+(\n\d+){2,3}$/) });
    await vi.waitFor(() => expect(ending.output.split('\n').filter(isAlive)).toEqual([]), 5000);
    expect(isAlive(bystander.pid)).toBe(true);
  });

  test('a run is not held by an owner that nothing has reaped, nor by a stranger with its pid', async () => {
    const parent = spawn('sh', ['-c', 'sleep 60 & echo $!; exec sleep 60']);
    onTestFinished(() => void parent.kill());
    const owner = Number(String((await once(parent.stdout, 'data'))[0]));
    const folder = scratch();
    writeFileSync(join(folder, `owner-${owner}-${startOf(owner)}`), '');
    writeFileSync(join(folder, `owner-${parent.pid}-1`), '');
    expect(() => claim(folder)).toThrow(`process ${owner} is at work`);
    process.kill(owner, 'SIGKILL');
    await vi.waitFor(() => claim(folder)(), 5000);
    expect(readdirSync(folder)).toEqual([]);
  });

  test('a prompt that is too long for an argument is refused with the remedy', async () => {
    const command = ['true', '修'.repeat(100_000)];
    await expect(runProcess({ command, cwd: scratch(), timeoutSeconds: 60 })).rejects.toThrow('goes to stdin');
  });
});
