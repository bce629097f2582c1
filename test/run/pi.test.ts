import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { loadHostMarks } from '../../src/gateway/host-marks.js';
import { startMockProvider } from '../gateway/mock-provider.js';
import { commitAll, REPO, writeFiles } from '../support/cli.js';
import { PI, piEnv, textOf } from '../support/pi.js';
import { CHECK, modelsFile, project, SMALL } from './project.js';

const { userWords } = await loadHostMarks();

const tool = (name, args) => ({ toolCall: { name, arguments: JSON.stringify(args) } });
const write = (content) => tool('write', { path: 'answer.txt', content });
const DONE = { text: 'Done.' };

/** The real Pi, whose two models on loopback give these replies in order. */
async function piProject(replies, ...piArgs) {
  const provider = await startMockProvider({ decide: ({ model }) => replies[model].shift() ?? DONE });
  onTestFinished(() => provider.close());
  const repository = project({}, {}, piEnv({ baseUrl: provider.url }));
  await repository.cli('init');
  writeFiles(repository.folder, { '.tiergate/orchestration/models.yaml': modelsFile('fast', 'slow') });
  commitAll(repository.folder);
  const command = [process.execPath, PI, '--provider', 'mock', ...piArgs].map((word) => `"${word}"`).join(' ');
  const run = (...args) =>
    repository.cli('run', '--agent', 'pi', '--command', command, '--check', CHECK, '--json', ...args);
  const lastMessages = () => provider.calls.map(({ model, body }) => `${model}: ${textOf(body.messages.at(-1))}`);
  return { ...repository, run, lastMessages };
}

test('Pi goes through each action, pauses when the slow model is out of reach, and resumes', async () => {
  const { run, cli, read, lastMessages } = await piProject({
    fast: [
      write('wrong'),
      DONE,
      tool('bash', { command: 'cat answer.txt; echo worse > answer.txt' }),
      DONE,
      write('other'),
      DONE,
    ],
    slow: [{ status: 403, error: { message: 'The account has no credit.' } }, write('right'), { text: 'Fixed.' }],
  });
  const paused = await run(SMALL);
  expect(paused).toMatchObject({ status: 1, task: { status: 'paused', reason: expect.stringContaining('no credit') } });
  expect(read('answer.txt')).toBe('start');
  const messages = lastMessages();
  expect(messages[2]).toMatch(/^fast: Task:.*repair it.*got wrong/s);
  expect(messages[3]).toBe('fast: wrong');
  expect(messages[4]).toMatch(/^fast: Task:.*different approach/s);
  // A gateway in front grades the task, and not the role's prompt or the check's output.
  expect([0, 2, 4].map((call) => userWords.in(messages[call]))).toEqual(Array(3).fill(`fast: Task:\n${SMALL}`));

  const { status, task } = await cli('run', '--resume', '--json');
  expect([status, task.status, task.detail, read('answer.txt')]).toEqual([0, 'applied', 'Fixed.', 'right']);
  expect(task.attempts.map(({ step }) => step)).toEqual(['attempt', 'reflect', 'replan', 'escalate']);
  expect(
    lastMessages()
      .slice(messages.length)
      .map((message) => message.split(':')[0]),
  ).toEqual(['slow', 'slow']);
  // Each call of the mock takes 10 tokens in, 90 from the cache, and gives 5.
  expect(task.cost).toBeCloseTo((6 * (10 + 90 * 0.5 + 5 * 4) + 2 * (100 * 10 + 5 * 40)) / 1e6, 9);
}, 120_000);

test('Pi is stopped in the middle of an attempt when the limit is spent', async () => {
  const { run, lastMessages } = await piProject({
    fast: Array.from({ length: 50 }, () => tool('bash', { command: 'sleep 1' })),
  });
  const { task } = await run(SMALL, '--limit', '0.0001');
  expect(task).toMatchObject({ status: 'paused', reason: expect.stringContaining('--limit') });
  expect(lastMessages().length).toBeLessThanOrEqual(3);
});

test("with Tiergate's guard inside Pi, a T2 change is reviewed once, and not by both", async () => {
  const replies = { fast: [write('right')], slow: [{ text: 'VERDICT: pass' }] };
  const { run, lastMessages } = await piProject(replies, '--extension', join(REPO, 'dist/pi.js'));
  expect((await run('[T2] add the answer')).task).toMatchObject({ status: 'applied', gates: [{ passed: true }] });
  expect(lastMessages().map((message) => message.split(':')[0])).toEqual(['fast', 'fast', 'slow']);
});
