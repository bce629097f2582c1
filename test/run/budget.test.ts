import { expect, test } from 'vitest';
import { LEVELS, policyFiles, set } from '../support/policy.js';
import { project, RIGHT, SMALL, WRONG } from './project.js';

const policy = policyFiles({ [LEVELS]: set('tiers.T1.budget', { usd: 1 }) });
const FILES = Object.fromEntries(policy.map(({ path, text }) => [`.tiergate/${path}`, text]));
const costing = (move, costUsd) => ({ ...move, say: { costUsd } });

test('near its budget the agent is told, at it the task waits, and resuming loses nothing', async () => {
  const script = { attempt: costing(WRONG, 0.9), reflect: costing(WRONG, 0.2), replan: RIGHT, escalate: RIGHT };
  const { run, cli, calls, read } = project(script, FILES);
  const stopped = await run(SMALL);
  expect([stopped.status, stopped.task.reason]).toEqual([3, expect.stringContaining('spent $1.10')]);
  expect(await cli('run', '--resume')).toMatchObject({ status: 0 });
  expect(read('answer.txt')).toBe('right');
  expect(calls().map(({ stdin }) => stdin.includes('Start nothing new'))).toEqual([false, true, false]);
});
