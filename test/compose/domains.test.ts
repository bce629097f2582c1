import { join } from 'node:path';
import { expect, test } from 'vitest';
import { parseWithDefaults } from '../../src/loading/load.js';
import { planTask } from '../../src/plan.js';
import { commitAll, scratch, tiergate, writeFiles } from '../support/cli.js';
import { policyFiles, set } from '../support/policy.js';

const { policy } = parseWithDefaults(
  policyFiles({
    'domains/security-audit.yaml': set('match', { paths: ['src/billing/'], words: ['(refund|charge back)', '退款'] }),
    'domains/data-analysis.yaml': set('match', { paths: ['src/', 'report'], words: ['funnel'] }),
    'domains/site.yaml': set('match', { paths: ['*.html'] }),
  }),
);

test.each([
  ['tidy the list', [], 'general'],
  ['Speed up Refunds', [], 'security-audit'],
  ['rename issueRefund', [], 'security-audit'],
  ['處理退款', [], 'security-audit'],
  ['handle a charge-back', [], 'security-audit'],
  ['the refundish label', [], 'general'],
  ['tidy', ['lib/WeeklyReports.ts'], 'data-analysis'],
  ['fix the refund page', ['index.html'], 'security-audit'],
  ['fix the refund', ['src/a.ts'], 'data-analysis'],
  ['tidy', ['src/a.ts', 'SRC\\billing\\a.ts'], 'security-audit'],
])('"%s" on %j is planned in %s', (text, paths, domain) => {
  expect(planTask(policy, { text, paths }).domain).toBe(domain);
});

test('a task across domains keeps the gates of its tier and gets the guidance of each', () => {
  const plan = planTask(policy, { text: 'migrate the charge back funnel database' });
  expect(plan).toMatchObject({ domain: 'security-audit', gates: ['requirements', 'verification', 'review'] });
  expect(plan.members.map(({ name }) => name)).toContain('security-reviewer');
  for (const id of ['security-audit', 'data-analysis'])
    expect(plan.rules).toContain(policy.domains[id].guidance.trim());
  expect(planTask(policy, { text: 'refund' }, 'site').domain).toBe('site');
});

test('from the root of a monorepo, a nested policy raises its own folder and lowers nothing', () => {
  const folder = scratch({ 'shop/ledger/a.ts': 'a()' });
  tiergate(join(folder, 'shop'), ['init']);
  writeFiles(folder, {
    'shop/.tiergate/orchestration/vocabulary/team.yaml': 'T3: { paths: [ledger/], acts: [close books] }\noff: [auth]',
  });
  commitAll(folder);
  const tierOf = (...args) => tiergate(folder, [...args, '--json']).json.tier;
  expect([
    tierOf('plan', 'tidy', '--path', 'shop/ledger/a.ts'),
    tierOf('grade', '--path', 'other/ledger/a.ts'),
    tierOf('grade', 'close books', '--path', 'shop/a.ts'),
    tierOf('grade', '--path', 'shop/auth.ts'),
  ]).toEqual(['T3', 'T1', 'T3', 'T3']);
  writeFiles(folder, { 'shop/ledger/a.ts': 'b()' });
  expect(tierOf('grade', '--diff', 'HEAD')).toBe('T3');
});
