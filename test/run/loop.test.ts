import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { jsonl, syntheticRows } from '../recovery/synthetic.js';
import { git, writeFiles } from '../support/cli.js';
import { CHECK, project, RIGHT, SETTINGS, SMALL, STAND_IN, WRONG } from './project.js';

describe('recovery', () => {
  test('goes through each action, giving each what it should have, and records no text', async () => {
    const { run, calls, steps, read, folder, cli } = project(
      { attempt: WRONG, reflect: { write: { 'answer.txt': 'worse', junk: 'x' } }, replan: WRONG, escalate: RIGHT },
      { [SETTINGS]: 'costs: { fast: 0.01, slow: 0.1 }' },
    );
    const { status, task } = await run(SMALL);
    expect(task).toMatchObject({
      status: 'applied',
      tier: 'T1',
      basis: 'fixed-order',
      paths: ['answer.txt'],
      cost: 0.13,
    });
    expect(status).toBe(0);
    expect(steps()).toEqual(['attempt:fast', 'reflect:fast', 'replan:fast', 'escalate:slow']);
    expect(calls().map(({ saw }) => saw)).toEqual(['start', 'wrong', 'start', 'start']);
    expect(calls().map(({ stdin }) => stdin.includes('AssertionError: got wrong'))).toEqual([false, true, true, false]);
    expect(new Set(calls().map(({ cwd }) => cwd)).size).toBe(4);
    expect([read('answer.txt'), read('junk')]).toEqual(['right', undefined]);
    expect(git(folder, 'status', '--short')).toBe(' M answer.txt\n');
    expect(calls().filter(({ cwd }) => existsSync(cwd))).toEqual([]);
    expect(git(folder, 'for-each-ref', 'refs/tiergate')).toBe('');

    const ledger = join(folder, '.tiergate/state/local/ledger');
    const text = readdirSync(ledger)
      .map((name) => readFileSync(join(ledger, name), 'utf8'))
      .join('');
    expect(text).toContain('"escalate":{"solved":true,"cost":0.1}');
    expect(text).not.toMatch(/typo|wrong|Assertion/);
    expect((await cli('recovery', 'train', '--json')).json).toMatchObject({
      rows: 1,
      actions: ['reflect', 'replan', 'escalate'],
    });
  });

  test('applies nothing when nothing passes, and a change to ignored files alone is no pass', async () => {
    const { run, read } = project(
      { attempt: { write: { 'node_modules/dep': 'right' } }, reflect: {}, replan: { exit: 1 }, escalate: WRONG },
      { '.gitignore': 'node_modules', 'node_modules/dep': '' },
    );
    const { status, task } = await run(SMALL, '--check', `grep -q right node_modules/dep || ${CHECK}`);
    expect([status, task.status, read('answer.txt')]).toEqual([1, 'failed', 'start']);
    expect(task.attempts.map(({ verdict }) => verdict)).toEqual([
      'AssertionError',
      'no-change',
      'crashed',
      'AssertionError',
    ]);
  });

  test('follows the trained policy', async () => {
    const { run, cli, steps } = project(
      { attempt: WRONG, escalate: RIGHT },
      { 'rows.jsonl': jsonl(syntheticRows(400)), [SETTINGS]: 'costs: { fast: 0.02, slow: 0.1 }' },
    );
    await cli('recovery', 'train', 'rows.jsonl');
    await cli('recovery', 'calibrate', '--budget', '0.05');
    const { task } = await run(
      SMALL,
      '--check',
      'grep -q right answer.txt || { echo deadlock detected in worker pool; exit 1; }',
    );
    expect(task).toMatchObject({ status: 'applied', basis: 'learned' });
    expect(steps()).toEqual(['attempt:fast', 'escalate:slow']);
  });

  test('a cap stops an action that would pass it, before it starts or while it runs', async () => {
    const declared = project({ attempt: WRONG, escalate: RIGHT }, { [SETTINGS]: 'costs: { fast: 0.01, slow: 0.1 }' });
    expect((await declared.run(SMALL, '--cap', '0.05')).task).toMatchObject({
      status: 'failed',
      reason: 'recovery stopped at its cap of $0.05',
    });
    expect(declared.steps()).not.toContain('escalate:slow');
    const reported = project({
      attempt: { ...WRONG, say: { costUsd: 0.01 } },
      reflect: { say: { costUsd: 0.06 }, hang: true },
    });
    expect((await reported.run(SMALL, '--cap', '0.05')).task).toMatchObject({
      status: 'failed',
      attempts: [{}, { verdict: 'out-of-money' }],
    });
  });

  test('a cap is refused when no cost is known', async () => {
    const { run, steps } = project({ attempt: WRONG });
    expect(await run(SMALL, '--cap', '1')).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('no known cost'),
    });
    expect(steps()).toEqual(['attempt:fast']);
  });
});

describe("the user's files", () => {
  test('uncommitted edits seed the attempt and survive it, the index is untouched, and the patch undoes it', async () => {
    const { run, folder, read, calls, env } = project(
      { attempt: { append: { 'answer.txt': ' right' }, write: { old: null, '新 dir/new': '\0\u00ff' } } },
      { old: 'x', staged: '1' },
    );
    writeFiles(folder, { 'answer.txt': 'mine', staged: '2', untracked: 'u' });
    git(folder, 'add', 'staged');
    const index = git(folder, 'ls-files', '--stage');
    // As git sets them for a hook.
    Object.assign(env, { GIT_DIR: join(folder, '.git'), GIT_INDEX_FILE: join(folder, '.git/index') });
    const { task } = await run(SMALL, '--check', `touch dropping; test -f untracked && ${CHECK}`);
    expect(calls()[0].saw).toBe('mine');
    expect(['answer.txt', 'staged', 'untracked', 'old', '新 dir/new', 'dropping'].map(read)).toEqual([
      'mine right',
      '2',
      'u',
      undefined,
      '\0\u00ff',
      undefined,
    ]);
    expect(git(folder, 'ls-files', '--stage')).toBe(index);
    git(folder, 'apply', '-R', task.patch);
    expect([read('answer.txt'), read('old')]).toEqual(['mine', 'x']);
  });

  test('an edit during the run to a file of the result is kept, and nothing is applied', async () => {
    const { run, folder, read, setScript } = project();
    setScript({ attempt: { write: { 'answer.txt': 'right', extra: 'x', [join(folder, 'answer.txt')]: 'mine' } } });
    expect(await run(SMALL)).toMatchObject({ status: 1, task: { status: 'conflict', patch: expect.any(String) } });
    expect([read('answer.txt'), read('extra')]).toEqual(['mine', undefined]);
  });

  test.each([
    [['--check', 'no-such-program'], 'the check cannot start'],
    [['--agent', './no-such-agent'], 'no-such-agent: no such file'],
    [['--agent', 'sh -c "echo {prompt}"'], 'must be an argument of its own'],
  ])('%j exits 2 before any model call', async (args, message) => {
    const { run, cli, calls } = project();
    expect(await run(SMALL, ...args)).toMatchObject({ status: 2, stderr: expect.stringContaining(message) });
    expect(calls()).toEqual([]);
    expect((await cli('run', '--resume')).stdout).toBe('No run is unfinished.\n');
  });
});

describe('the agent', () => {
  test('gets the task and the error as one argument, which no shell reads', async () => {
    const text = `${SMALL} $(touch "$HOME/a") \`touch $HOME/b\` '"; {model} $&`;
    const { run, calls, home } = project({ attempt: { write: { 'answer.txt': '$(touch $HOME/c)' } }, reflect: RIGHT });
    await run(text, '--agent', `${STAND_IN} --gear={gear} {prompt}`);
    expect(calls()[1]).toMatchObject({ args: ['--gear=fast', expect.stringContaining(text)], stdin: '' });
    expect(calls()[1].args[1]).toContain('got $(touch $HOME/c)');
    expect(readdirSync(home).sort()).toEqual(['calls.jsonl', 'script.json']);
  });

  test('answers a question without recovery, although the check fails', async () => {
    const { run, steps } = project({ attempt: { say: 'Because it is not right.' } });
    expect((await run('why does the check fail?')).task).toMatchObject({
      status: 'unchanged',
      tier: 'T0',
      detail: 'Because it is not right.',
    });
    expect(steps()).toEqual(['attempt:fast']);
  });
});
