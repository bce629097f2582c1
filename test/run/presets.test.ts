import { describe, expect, test } from 'vitest';
import { writeFiles } from '../support/cli.js';
import { modelsFile, project, RIGHT, SMALL, STAND_IN, WRONG } from './project.js';

// Neither program is run: a stand-in prints the events that their documentation describes.

describe('the claude-code preset', () => {
  const result = (fields) => ({
    type: 'result',
    subtype: 'success',
    is_error: false,
    result: 'Done.',
    total_cost_usd: 0.25,
    ...fields,
  });
  const preset = ['--agent', 'claude-code', '--command', STAND_IN];

  test('passes the model and what is left to spend, and reads the cost', async () => {
    const outOfMoney = result({ subtype: 'error_max_budget_usd', is_error: true });
    const { run, calls } = project({ attempt: { ...WRONG, say: result() }, reflect: { say: outOfMoney, exit: 1 } });
    const { task } = await run(SMALL, ...preset, '--cap', '0.2');
    expect(calls()[0].args.join(' ')).toBe(
      '-p --output-format stream-json --verbose --permission-mode acceptEdits --model haiku',
    );
    expect(calls()[0].stdin).toContain(SMALL);
    expect(calls()[1].args.slice(-2)).toEqual(['--max-budget-usd', '0.200000']);
    expect(task).toMatchObject({ status: 'failed', cost: 0.5, reason: expect.stringContaining('cap') });
  });

  test.each(['claude-code', 'qwen-code'])('gets the hooks in a project that is guarded in %s', async (host) => {
    const { run, cli, calls } = project({ attempt: { ...RIGHT, say: result() } });
    await cli('install', host);
    await run(SMALL, ...preset);
    const [flag, settings] = calls()[0].args;
    expect(flag).toBe('--settings');
    expect(JSON.parse(settings).hooks.PreToolUse[0].hooks[0].command).toMatch(/cli\.cjs" hook claude-code$/);
  });

  test.each([
    ['Credit balance is too low', 'paused'],
    ['Prompt is too long', 'applied'],
  ])('after "%s" the task is %s', async (text, status) => {
    const { run } = project({
      attempt: { say: result({ is_error: true, result: text }), exit: 1 },
      reflect: { ...RIGHT, say: result() },
    });
    expect((await run(SMALL, ...preset)).task.status).toBe(status);
  });
});

describe('the codex preset', () => {
  const preset = ['--agent', 'codex', '--command', STAND_IN];

  test('reads the answer and prices the tokens, past an error that was retried', async () => {
    const say = [
      { type: 'error', message: 'Reconnecting 1/5' },
      { type: 'item.completed', item: { type: 'agent_message', text: 'Done.' } },
      { type: 'turn.completed', usage: { input_tokens: 3e6, cached_input_tokens: 2e6, output_tokens: 1e6 } },
    ];
    const { run, cli, calls, folder } = project({ attempt: { ...RIGHT, say } });
    await cli('init');
    writeFiles(folder, { '.tiergate/orchestration/models.yaml': modelsFile('small', 'big') });
    expect((await run(SMALL, ...preset)).task).toMatchObject({
      status: 'applied',
      detail: 'Done.',
      cost: 1 + 2 * 0.5 + 4,
    });
    expect(calls()[0].args.join(' ')).toBe('exec --json --sandbox workspace-write --model small -');
  });

  test('the tokens of a whole turn are not priced as one long prompt', async () => {
    const turn = (tokens) => ({ type: 'turn.completed', usage: { input_tokens: tokens, output_tokens: 0 } });
    const costOf = async (tokens) =>
      (await project({ attempt: { ...RIGHT, say: turn(tokens) } }).run(SMALL, ...preset)).task.cost;
    const short = await costOf(1e4);
    expect(short).toBeGreaterThan(0);
    expect(await costOf(1e6)).toBeCloseTo(100 * short);
  });

  test('a failed turn pauses', async () => {
    const { run } = project({ attempt: { say: { type: 'turn.failed', error: { message: 'usage limit' } }, exit: 1 } });
    expect((await run(SMALL, ...preset)).task).toMatchObject({
      status: 'paused',
      reason: expect.stringContaining('usage limit'),
    });
  });
});
