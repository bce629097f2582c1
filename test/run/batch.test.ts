import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test, vi } from 'vitest';
import { jsonl } from '../recovery/synthetic.js';
import { git } from '../support/cli.js';
import { CHECK, isAlive, project, RIGHT, readLines, SETTINGS, SMALL, STAND_IN, WRONG } from './project.js';

const TASKS = {
  'tasks.jsonl': jsonl([{ text: SMALL }, { text: SMALL }, { text: SMALL }]),
  log: '',
  [SETTINGS]: 'costs: { fast: 0.1, slow: 1 }',
};
const ADD = { ...RIGHT, append: { log: 'x' } };
const statuses = ({ json }) => json.tasks.map(({ status }) => status);

describe('a batch', () => {
  test('pauses at its limit, and goes on when the limit is raised', async () => {
    const { run, cli, read } = project({ attempt: ADD }, TASKS);
    const paused = await run('--tasks', 'tasks.jsonl', '--limit', '0.15');
    expect([paused.status, statuses(paused)]).toEqual([1, ['applied', 'paused', 'pending']]);
    expect(paused.stderr).toContain('[1/3] attempt on fast');
    expect((await cli('run', '--resume')).stdout).toContain(`tiergate run --resume ${paused.json.id}`);
    expect(await cli('run', '--resume', paused.json.id, '--limit', '0.3', '--json')).toMatchObject({
      status: 0,
      json: { cost: expect.closeTo(0.3) },
    });
    expect((await cli('run', '--resume')).stdout).toBe('No run is unfinished.\n');
    expect(read('log')).toBe('xxx');
  });

  test.each([75, 1])('pauses when the agent exits with %i and does nothing', async (exit) => {
    const { run, cli, read, setScript } = project(
      { attempt: [ADD, { exit }], reflect: { exit }, replan: { exit }, escalate: { exit } },
      TASKS,
    );
    expect(statuses(await run('--tasks', 'tasks.jsonl'))).toEqual(['applied', 'paused', 'pending']);
    setScript({ attempt: ADD });
    expect(statuses(await cli('run', '--resume', '--json'))).toEqual(['applied', 'applied', 'applied']);
    expect(read('log')).toBe('xxx');
  });

  test('after kill -9, no agent lives on, no paid step is repeated and nothing is applied twice', async () => {
    const script = { attempt: [ADD, WRONG, ADD], reflect: [{ hang: true }, ADD] };
    const { start, cli, read, calls, steps, folder } = project(script, TASKS);
    const { child, done } = start('run', '--tasks', 'tasks.jsonl', '--check', CHECK, '--agent', STAND_IN);
    await vi.waitFor(() => expect(calls()).toHaveLength(3), 30_000);
    expect((await cli('run', '--resume')).stderr).toContain(`process ${child.pid} is at work`);
    child.kill('SIGKILL');
    await done;
    git(folder, 'gc', '--quiet', '--prune=now');
    expect(statuses(await cli('run', '--resume', '--json'))).toEqual(['applied', 'applied', 'applied']);
    expect(steps().join(' ').replaceAll(':fast', '')).toBe('attempt attempt reflect reflect attempt');
    expect(calls()[3].saw).toBe('wrong');
    expect(read('log')).toBe('xxx');
    expect(calls().filter(({ cwd }) => existsSync(cwd))).toEqual([]);
    await vi.waitFor(() => expect(calls()[2].pids.filter(isAlive)).toEqual([]), 10_000);
  });

  test('Ctrl-C ends the agent and leaves no worktree', async () => {
    const { start, calls } = project({ attempt: { hang: true } });
    const { child, done } = start('run', SMALL, '--check', CHECK, '--agent', STAND_IN);
    await vi.waitFor(() => expect(calls()).toHaveLength(1), 30_000);
    child.kill('SIGINT');
    await done;
    expect(child.signalCode).toBe('SIGINT');
    expect(calls().filter(({ cwd }) => existsSync(cwd))).toEqual([]);
    await vi.waitFor(() => expect(calls()[0].pids.filter(isAlive)).toEqual([]), 10_000);
  });

  test('a finished attempt that passes the limit is kept', async () => {
    const { run } = project({ attempt: { ...ADD, say: { costUsd: 0.1 } } }, { ...TASKS, [SETTINGS]: '' });
    expect(statuses(await run('--tasks', 'tasks.jsonl', '--limit', '0.05'))).toEqual(['applied', 'paused', 'pending']);
  });

  test('a bad row is refused before any task starts', async () => {
    const { run, calls } = project({}, { 'tasks.jsonl': jsonl([{ text: SMALL }, { text: ' ' }]) });
    expect(await run('--tasks', 'tasks.jsonl')).toMatchObject({ status: 2, stderr: 'tasks.jsonl:2: text is blank\n' });
    expect(calls()).toEqual([]);
  });
});

test('collect tries every action, applies nothing, keeps its limit and pays for nothing twice', async () => {
  const settings = { [SETTINGS]: `${TASKS[SETTINGS]}\nactions: { search: { cost: 0.2, prompt: Search first. } }` };
  const { cli, read, calls, folder } = project(
    { attempt: [WRONG, RIGHT, WRONG], reflect: RIGHT, replan: WRONG, escalate: RIGHT, search: WRONG },
    { ...TASKS, ...settings },
  );
  const collect = (limit) =>
    cli(
      'recovery',
      'collect',
      '--tasks',
      'tasks.jsonl',
      '--out',
      'rows.jsonl',
      '--check',
      CHECK,
      '--agent',
      STAND_IN,
      '--limit',
      limit,
      '--json',
    );
  const paused = await collect('2');
  expect(statuses(paused)).toEqual(['recorded', 'passed', 'paused']);
  expect(paused.json.cost).toBeLessThanOrEqual(2);
  expect(statuses(await collect('4'))).toEqual(['recorded', 'passed', 'recorded']);
  expect((await collect('4')).status).toBe(0);
  expect(calls()).toHaveLength(11);
  const outcomes = {
    reflect: { solved: true, cost: 0.1 },
    replan: { solved: false, cost: 0.1 },
    escalate: { solved: true, cost: 1 },
    search: { solved: false, cost: 0.2 },
  };
  const row = {
    problem: SMALL,
    verdict: 'AssertionError',
    stderr: 'AssertionError: got wrong',
    meta: { firstCost: 0.1 },
    outcomes,
  };
  expect(readLines(join(folder, 'rows.jsonl'))).toMatchObject([row, row]);
  expect(read('answer.txt')).toBe('start');
  expect((await cli('recovery', 'train', 'rows.jsonl')).status).toBe(0);
});
