import { describe, expect, test } from 'vitest';
import { BUILTIN_POLICY } from '../../src/generated/builtin-policy.js';
import { checkPlan } from '../../src/guard/plan-check.js';
import { planTask } from '../../src/plan.js';
import { scratch, tiergate, writeFiles } from '../support/cli.js';
import { hasTerminal, inTerminal } from '../support/terminal.js';
import { ledger } from './ledger.js';
import { FEATURE, HEAVY, LIGHT, MIGRATION } from './task.js';

describe('confirm', () => {
  test('takes no answer from a pipe, and has no --yes', () => {
    const project = scratch();
    expect(tiergate(project, ['plan', HEAVY]).status).toBe(3);
    expect(tiergate(project, ['confirm'], { input: 'confirm\n' }).status).toBe(3);
    expect(tiergate(project, ['confirm', '--yes']).status).toBe(2);
    expect(tiergate(project, ['confirm', '--list', '--json']).json.tasks).toMatchObject([
      { tier: 'T3', state: 'waiting' },
    ]);
    expect(tiergate(project, ['plan', HEAVY]).status).toBe(3);
    expect(ledger(project, 'confirmation')).toEqual([]);
  });

  test.skipIf(!hasTerminal)('records a refusal and an approval, which holds for that text only', async () => {
    const project = scratch();
    expect((await inTerminal(project, ['plan', HEAVY], ['refuse'])).status).toBe(3);
    expect((await inTerminal(project, ['confirm'], [''])).status).toBe(3);
    expect((await inTerminal(project, ['confirm'], ['what?', '2'])).status).toBe(0);
    expect([tiergate(project, ['plan', HEAVY]).status, tiergate(project, ['plan', `${HEAVY} again`]).status]).toEqual([
      0, 3,
    ]);
    expect(ledger(project, 'confirmation').map(({ answer }) => answer)).toEqual(['refused', 'confirmed']);
  });

  test.skipIf(!hasTerminal)('lowers a tier with its reason', async () => {
    const project = scratch();
    tiergate(project, ['plan', HEAVY]);
    expect((await inTerminal(project, ['confirm', '--lower', 't2'], ['只是演示环境', 'lower'])).output).toContain(
      'Lowered',
    );
    expect(ledger(project, 'regrade')).toMatchObject([
      { from: 'T3', tier: 'T2', by: 'person', reason: '只是演示环境' },
    ]);
  });
});

describe('plan --check', () => {
  const planOf = (text, domain) => structuredClone({ text, ...planTask(BUILTIN_POLICY, { text }, domain) });

  test('passes every plan that the policy itself makes', () => {
    for (const domain of Object.keys(BUILTIN_POLICY.domains)) {
      for (const text of ['what is this?', LIGHT, FEATURE, HEAVY])
        expect(checkPlan(BUILTIN_POLICY, planOf(text, domain)).findings).toEqual([]);
    }
  });

  const review = { kind: 'review', assignee: 'reviewer', dependencies: ['change'] };
  test.each([
    ['no-quality-task', LIGHT, (plan) => plan.tasks.push(review)],
    ['no-quality-task', LIGHT, (plan) => plan.tasks.push({ subject: 'Review the change', dependencies: [] })],
    ['tier', LIGHT, (plan) => Object.assign(plan, { paths: [MIGRATION] })],
    ['rounds', FEATURE, (plan) => plan.tasks.push(review, review)],
    ['rounds', FEATURE, (plan) => plan.reviewPolicy.codeMaxRounds++],
    ['team-size', FEATURE, (plan) => plan.members.push(...['a', 'b', 'c'].map((name) => ({ name })))],
    ['gate-owed', FEATURE, (plan) => plan.tasks.pop()],
    ['gate-owed', FEATURE, (plan) => plan.tasks.at(-1).dependencies.pop()],
    ['independence', FEATURE, (plan) => Object.assign(plan.tasks.at(-1), { assignee: 'Generalist' })],
    ['gear', FEATURE, (plan) => Object.assign(plan.members.at(-1), { gear: 'fast' })],
  ])('finds %s (%#)', (rule, text, spoil) => {
    const plan = planOf(text);
    spoil(plan);
    expect(checkPlan(BUILTIN_POLICY, plan).findings[0]?.rule).toBe(rule);
  });

  test('gives its exit codes, and the line of a finding', () => {
    const project = scratch();
    writeFiles(project, {
      'good.json': tiergate(project, ['plan', FEATURE, '--json']).stdout,
      'heavy.json': tiergate(project, ['plan', HEAVY, '--json']).stdout,
      'bad.yml': '\uFEFFtier: t1\r\ntasks:\r\n  - kind: work\r\n  - kind: Review\r\n',
      'empty.json': '{"tasks": []}',
    });
    const check = (file) => tiergate(project, ['plan', '--check', file]);
    expect(['good.json', 'heavy.json', 'empty.json'].map((file) => check(file).status)).toEqual([0, 3, 2]);
    expect(check('bad.yml')).toMatchObject({
      status: 1,
      stdout: expect.stringMatching(/^bad\.yml:4:5: a T1 task has no review step/),
    });
  });
});
