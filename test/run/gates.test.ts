import { describe, expect, test } from 'vitest';
import { jsonl } from '../recovery/synthetic.js';
import { CLI, writeFiles } from '../support/cli.js';
import { answer, modelsFile, project, RIGHT, SETTINGS, SMALL, WRONG } from './project.js';

const FEATURE = '[T2] add the answer';
const RISKY = '[T3] change the answer';
const PASS = { say: 'VERDICT: pass' };
const OBJECT = { say: ['- [high] answer.txt:1: it lacks a reason', 'VERDICT: needs_revision'] };
const GATES_PASS = { requirements: { say: ['It must be right.', 'VERDICT: pass'] }, verification: PASS, review: PASS };

describe('at T2', () => {
  test('findings are repaired and reviewed again, and what a reviewer writes is thrown away', async () => {
    const { run, steps, calls, read } = project({
      attempt: RIGHT,
      review: [OBJECT, { ...PASS, ...WRONG }],
      repair: { append: { 'answer.txt': ', as asked' } },
    });
    expect((await run(FEATURE)).task).toMatchObject({
      status: 'applied',
      tier: 'T2',
      gates: [{ passed: false }, { passed: true }],
    });
    expect(steps()).toEqual(['attempt:fast', 'review:slow', 'repair:fast', 'review:slow']);
    expect(calls()[1].stdin).toContain('+right');
    expect(calls()[2].stdin).toContain('it lacks a reason');
    expect(read('answer.txt')).toBe('right, as asked');
  });

  test('a reviewer gets the request, the diff and the check, and later only its findings and what changed', async () => {
    const bulk = Array.from({ length: 300 }, (_, line) => `const line${line} = ${line};`).join('\n');
    const { run, calls } = project({
      attempt: { write: { ...RIGHT.write, 'bulk.js': bulk } },
      review: [OBJECT, PASS],
      repair: { append: { 'answer.txt': ', as asked' } },
    });
    await run(FEATURE);
    const [first, later] = calls().flatMap(({ step, stdin }) => (step === 'review' ? stdin : []));
    const holds = (prompt) =>
      [FEATURE, 'line299', 'check passed', 'a reason', 'as asked'].map((part) => prompt.includes(part));
    expect([holds(first), holds(later)]).toEqual([
      [true, true, true, false, false],
      [false, false, true, true, true],
    ]);
    expect([first.length - bulk.length < 2500, later.length < 1800]).toEqual([true, true]);
  });

  test.each([
    [
      'its rounds run out',
      { review: OBJECT, repair: { append: { 'answer.txt': '!' } } },
      'attempt review repair review',
    ],
    ['a repair breaks the check', { review: OBJECT, repair: WRONG }, 'attempt review repair'],
    ['no verdict is given', { review: { say: 'Hmm.' } }, 'attempt review review'],
    ['the reviewer crashes', { review: { ...PASS, exit: 1 } }, 'attempt review review'],
    ['the reviewer rejects it', { review: { say: 'VERDICT: reject' } }, 'attempt review'],
  ])('nothing is applied when %s', async (_, script, expected) => {
    const { run, calls, read } = project({ attempt: RIGHT, ...script });
    expect(await run(FEATURE)).toMatchObject({ status: 1, task: { status: 'rejected', patch: expect.any(String) } });
    expect(
      calls()
        .map(({ step }) => step)
        .join(' '),
    ).toBe(expected);
    expect(read('answer.txt')).toBe('start');
  });
});

describe('settling', () => {
  const big = Array.from({ length: 400 }, (_, line) => `const line${line} = ${line};`).join('\n');
  test.each([
    ['a small change under heavy words', 'refactor the answer', {}, 'T1', 'attempt'],
    ['a large change under light words', SMALL, { 'big.js': big }, 'T2', 'attempt review'],
  ])('%s owes the gates of what it changed', async (_, text, more, tier, expected) => {
    const { run, calls } = project({ attempt: { write: { ...RIGHT.write, ...more } }, review: PASS });
    expect((await run(text)).task).toMatchObject({ status: 'applied', tier });
    expect(
      calls()
        .map(({ step }) => step)
        .join(' '),
    ).toBe(expected);
  });

  test("a reviewer's raise waits for a person, and then the other gates run", async () => {
    const { run, folder, steps } = project({
      ...GATES_PASS,
      attempt: RIGHT,
      review: { say: ['TIER: T3', 'VERDICT: pass'] },
    });
    expect((await run(FEATURE)).status).toBe(3);
    await answer(folder, FEATURE, 'confirm');
    expect((await run(FEATURE)).task).toMatchObject({ status: 'applied', tier: 'T3' });
    expect(steps().map((step) => step.split(':')[0])).toEqual(['attempt', 'review', 'requirements', 'verification']);
  });
});

describe('at T3', () => {
  test('repairs that fail the check count towards the limit for their finding', async () => {
    const repair = [WRONG, { write: { 'answer.txt': 'right!' } }];
    const { run, folder, steps } = project({ ...GATES_PASS, attempt: RIGHT, review: OBJECT, repair });
    await answer(folder, RISKY, 'confirm');
    expect((await run(RISKY)).task).toMatchObject({ status: 'rejected', reason: expect.stringContaining('2 repairs') });
    expect(steps().filter((step) => step.startsWith('repair'))).toHaveLength(2);
  });

  test('an unattended task waits while others go on; once confirmed it meets every gate, all on the slow gear', async () => {
    const { run, cli, steps, calls, folder, setScript } = project(
      { attempt: RIGHT },
      { 'tasks.jsonl': jsonl([{ text: RISKY }, { text: SMALL }]) },
    );
    const waiting = await run('--tasks', 'tasks.jsonl');
    expect(waiting).toMatchObject({ status: 3, json: { tasks: [{ status: 'waiting' }, { status: 'applied' }] } });
    expect(waiting.task.reason).toContain('tiergate confirm');
    expect((await cli('run', '--resume')).status).toBe(3);
    await answer(folder, RISKY, 'confirm');
    setScript({ ...GATES_PASS, attempt: WRONG, reflect: { write: { 'answer.txt': 'quite right' } } });
    expect((await cli('run', '--resume')).status).toBe(0);
    const [first, ...rest] = steps();
    expect(first).toBe('attempt:fast');
    expect(rest.join(' ').replaceAll(':slow', '')).toMatch(/^requirements attempt reflect verification review$/);
    expect(calls().at(-3).stdin).toContain('It must be right.');
  });

  test('a task that a person lowered runs at the lower tier', async () => {
    const { run, folder, steps } = project({ attempt: RIGHT });
    await answer(folder, RISKY, 'lower to T1');
    expect((await run(RISKY)).task).toMatchObject({ status: 'applied', tier: 'T1' });
    expect(steps()).toEqual(['attempt:fast']);
  });

  test('a refused task calls no model', async () => {
    const { run, folder, calls } = project({ attempt: RIGHT });
    await answer(folder, RISKY, 'refuse');
    expect(await run(RISKY)).toMatchObject({ status: 1, task: { status: 'refused' } });
    expect(calls()).toEqual([]);
  });

  test("a small fix that changes Tiergate's settings waits for a person, and its work is kept", async () => {
    const write = { 'answer.txt': 'right', [SETTINGS]: '# x' };
    const { run, folder, steps, read } = project({ ...GATES_PASS, attempt: { write } });
    expect([(await run(SMALL)).status, read(SETTINGS)]).toEqual([3, undefined]);
    await answer(folder, SMALL, 'confirm');
    expect(await run(SMALL)).toMatchObject({ status: 0, task: { status: 'applied', tier: 'T3' } });
    expect(steps().join(' ').replaceAll(':slow', '')).toMatch(/^attempt:fast requirements verification review$/);
    expect(read(SETTINGS)).toBe('# x');
  });

  test.each([
    ['ignored', '.tiergate/\n', '.tiergate'],
    ['partly ignored', 'models.yaml\n', '.tiergate'],
    ['outside the repository', '', '../.tiergate'],
  ])(
    'a guard inside the agent waits for a person and honours the approval, with the policy %s',
    async (_, ignored, policy) => {
      const migration = 'db/migrations/001.sql';
      const attempt = { guard: CLI, write: { [migration]: 'DROP TABLE a;', 'answer.txt': 'right' } };
      const { run, cli, folder, read, calls } = project({ ...GATES_PASS, attempt }, { '.gitignore': ignored });
      await cli('init', policy);
      writeFiles(folder, { [`${policy}/orchestration/models.yaml`]: modelsFile('fast', 'slow') });
      expect([(await run(SMALL)).status, calls().length]).toEqual([3, 1]);
      await answer(folder, SMALL, 'confirm');
      expect((await run(SMALL)).task).toMatchObject({
        status: 'applied',
        tier: 'T3',
        paths: ['answer.txt', migration],
      });
      expect(read(`${policy}/orchestration/levels.yaml`)).toBeDefined();
    },
  );
});
