import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { waitsForPerson } from '../../src/guard/approvals.js';
import { answerHook } from '../../src/hosts/hooks/run.js';
import { claudeCode, jsonl } from '../replay/transcripts.js';
import { scratch, writeFiles } from '../support/cli.js';
import { LEVELS, project, set } from '../support/policy.js';
import { LIGHT, session } from './task.js';

function metered(overrides = {}) {
  let [tokens, calls] = [0, 0];
  const s = session(LIGHT, { meter: () => ({ lead: { tokens, usd: 0 } }), ...overrides });
  /** The answer to a call, once the task has spent this many millions. */
  const at = (millions, command = `ls ${++calls}`) => {
    tokens = millions * 1e6;
    return s.run(command);
  };
  return { s, at };
}

test('near the budget the agent is told once, and at it a yes allows as much again', () => {
  const { s, at } = metered();
  expect([at(1), s.last.briefing]).toEqual(['none', undefined]);
  expect([at(1.3), s.last.briefing]).toEqual(['none', expect.stringContaining('Start nothing new')]);
  expect([at(1.4), s.last.briefing]).toEqual(['none', undefined]);
  expect([at(1.5), at(1.6)]).toEqual(['ask', 'ask']);
  expect(s.last.objection.reason).toContain('spent 1,600,000 tokens, and its budget is 1,500,000 tokens');
  s.ran(s.call);
  expect([at(1.6), at(3), at(3.1)]).toEqual(['none', 'none', 'ask']);
});

test('where the host cannot ask, the task waits, and goes on when a person writes to it', () => {
  const { s, at } = metered({ canAsk: false });
  expect([at(2), s.spawn('Explore'), waitsForPerson(s.task)]).toEqual(['deny', 'deny', true]);
  s.prompt('continue', 'machine');
  expect(at(2)).toBe('deny');
  s.prompt('continue');
  expect([at(2), waitsForPerson(s.task)]).toEqual(['none', false]);
});

test('a yes to the budget is no yes to an action, nor the other way round', () => {
  const { s, at } = metered();
  expect([at(2, 'terraform destroy'), s.facts.at(-1).rule]).toEqual(['ask', 'action']);
  s.ran(s.call);
  expect([at(2), s.facts.at(-1).rule]).toEqual(['ask', 'budget']);
});

test('a raise by the agent does not grow its budget, and --watch stops nothing', () => {
  const { s, at } = metered();
  s.send({ kind: 'raise', reason: 'it is big' });
  expect(at(2)).toBe('ask');
  const watched = metered({ watch: true });
  expect([watched.at(2), watched.at(2.1)]).toEqual(['none', 'none']);
  expect(watched.s.facts.filter(({ rule }) => rule === 'budget')).toHaveLength(1);
});

describe('through the hook', () => {
  function hooked(cwd) {
    const transcript = join(cwd, 's.jsonl');
    const seconds = (Date.now() - Date.parse(claudeCode().user(0, '').timestamp)) / 1000 + 60;
    /** Each response holds 201 tokens besides its output, as a budget counts them. */
    const response = (id, output) => jsonl(claudeCode().text(seconds, 'So', output, id));
    let serial = 0;
    const send = async (event) => {
      const input = JSON.stringify({ session_id: 's', cwd, transcript_path: transcript, ...event });
      return JSON.parse((await answerHook('claude-code', Buffer.from(input), {})).stdout ?? '{}').hookSpecificOutput;
    };
    const call = (more) =>
      send({
        hook_event_name: 'PreToolUse',
        tool_name: 'Bash',
        tool_input: { command: 'ls' },
        tool_use_id: `${++serial}`,
        ...more,
      });
    const prompt = (text) => send({ hook_event_name: 'UserPromptSubmit', prompt: text });
    return { response, call, prompt, append: (text) => appendFileSync(transcript, text) };
  }

  test('the lead and its members count together, each response once, and earlier tasks not at all', async () => {
    const cwd = scratch();
    const { response, call, prompt, append } = hooked(cwd);
    append(response('old', 9e6));
    await prompt(LIGHT);
    const half = response('a', 700_000);
    append(response('a', 2) + half.slice(0, 50));
    expect(await call()).toBeUndefined();
    append(half.slice(50) + half);
    expect(await call()).toBeUndefined();
    writeFiles(cwd, { 's/subagents/agent-m1.jsonl': response('b', 800_000) });
    expect(await call({ agent_id: 'm1' })).toMatchObject({
      permissionDecision: 'ask',
      permissionDecisionReason: expect.stringContaining('spent 1,500,402 tokens'),
    });
    await prompt('What does the cart do?');
    expect(await call()).toBeUndefined();
  });

  test('a budget in dollars is kept at list prices', async () => {
    const { folder, edit } = project();
    edit(LEVELS, set('tiers.T1.budget', { usd: 1 }));
    const { response, call, prompt, append } = hooked(folder);
    await prompt(LIGHT);
    append(response('a', 100_000));
    expect((await call()).permissionDecisionReason).toContain('spent $2.00, and its budget is $1.00');
  });
});
