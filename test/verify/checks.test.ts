import { describe, expect, test } from 'vitest';
import { compose } from '../../src/compose.js';
import { emitFiles } from '../../src/emitting/emit.js';
import { gradeNaively } from '../../src/grading/naive.js';
import { settle } from '../../src/grading/settle.js';
import { loadExporters } from '../../src/hosts/registry.js';
import { parseWithDefaults } from '../../src/loading/load.js';
import { compareWithBase, verifyTiers } from '../../src/verify-tiers.js';
import { BASELINE, GATE_CASES, LEVELS, lineAt, NEW_DOMAIN, policyFiles, rounds, set } from '../support/policy.js';

const BUILD = 'orchestration/strategies/build.yaml';
const SITE = 'domains/site.yaml';
const OWN_CASES = 'orchestration/cases/own.yaml';
const ACTION_CASES = 'orchestration/cases/actions.yaml';
const OWN_WORDS = 'orchestration/vocabulary/own.yaml';
const clean = parseWithDefaults(policyFiles());
const exporters = await loadExporters(['dsh']);
const stored = emitFiles(clean.policy, compose(clean.policy), exporters);

// The check, the file to break, how, what the finding says, and what is on the line that it points at.
const BROKEN_POLICIES = [
  ['references', SITE, set('strategy', 'bild'), 'unknown strategy "bild"', 'bild'],
  ['baseline-adopted', 'domains/mobile.yaml', NEW_DOMAIN, 'no pre-change values', 'description'],
  ['baseline-recorded', BASELINE, set('domains.site.codeMaxRounds', 9), 'its last record says 3', 'site'],
  ['baseline-recorded', BASELINE, set('domains.other', rounds('1/1/1/1')), 'has no record', 'other'],
  [
    'valid-rounds',
    'domains/development.yaml',
    set('reviewPolicy.requirementsMaxRounds', 1),
    'MinRounds 2 above',
    'MaxRounds',
  ],
  ['floors', SITE, set('reviewPolicy', { codeMaxRounds: 1 }), 'below the floor of 2', 'codeMaxRounds'],
  ['floors', BASELINE, set('domains.site.codeMaxRounds', 1), 'below the floor of 2', 'site'],
  ['light-tiers', LEVELS, set('tiers.T1.gates', ['review']), 'T1 plans hold a review task', 'gates'],
  ['confirmation', LEVELS, set('tiers.T3.confirm', false), 'T3 does not ask', 'confirm'],
  ['confirmation', LEVELS, set('tiers.T2.confirm', true), 'only T3 may', 'confirm'],
  ['confirmation', LEVELS, set('tiers.T3.gates', ['verification', 'review']), 'no requirements freeze', 'gates'],
  ['confirmation', LEVELS, set('tiers.T2.gates', ['requirements', 'review']), 'only T3 may', 'gates'],
  ['heavy-tiers', LEVELS, set('tiers.T2.gates', []), 'T2 has no review gate', 'gates'],
  ['heavy-tiers', LEVELS, set('tiers.T3.gear', 'fast'), 'T3 runs on the fast gear', 'gear'],
  ['gates-staffed', BUILD, set('steps.4.tiers', ['T3']), 'no review step after step "change"', 'change'],
  ['gates-staffed', BUILD, set('steps.4.after', []), 'no review step after step "change"', 'review'],
  ['gates-staffed', BUILD, set('steps.2.after', []), 'no requirements step before', 'requirements'],
  ['gates-staffed', BUILD, set('steps.2.tiers', ['T2', 'T3']), 'at T1 has no work step', 'steps'],
  ['gates-staffed', LEVELS, set('tiers.T3.maxTeam', 4), 'needs 5 members', 'maxTeam'],
  [
    'gates-staffed',
    BUILD,
    set('steps.5', { id: 'polish', kind: 'research', role: 'engineer', subject: 'Polish' }),
    'no review step after step "polish"',
    'review',
  ],
  ['independence', 'roles/reviewer.yaml', set('suites', ['browse']), 'cannot read what it checks', 'suites'],
  ['policy-edits', LEVELS, set('grading.include', ['data']), 'graded T1', 'grading'],
  ['independence', BUILD, set('steps.4.role', 'engineer'), '"engineer" does the review of its own work', 'review'],
  ['independence', 'roles/reviewer.yaml', set('suites', ['change']), 'can edit what it checks', 'suites'],
  ['monotonic', LEVELS, set('tiers.T1.cap.codeMaxRounds', 3), 'T2 is lighter than T1 in cap.codeMaxRounds', 'cap'],
  ['budgets', LEVELS, set('tiers.T2.budget.tokens', 1000), 'T2 has a budget of 1000 tokens, below', 'budget'],
  ['budgets', LEVELS, [set('tiers.T0.budget.usd', 5), set('tiers.T3.budget.usd', 2)], 'below the 5 of T0', 'usd: 2'],
  ['budgets', LEVELS, [set('tiers.T2.budget.tokens', 9e6), set('tiers.T3.budget', undefined)], 'T3 has a', '9000000'],
  ['monotonic', LEVELS, set('tiers.T1.gear', 'slow'), 'T2 is lighter than T1 in gear', 'gear'],
  ['monotonic', LEVELS, set('tiers.T2.floor.maxRepairAttempts', 2), 'floor.maxRepairAttempts', 'floor'],
  ['action-cases', OWN_CASES, { actions: [{ call: 'dropdb shop', rule: 'pass' }] }, 'gets the rule "ask"', 'dropdb'],
  ['default-tier', OWN_WORDS, { T2: { acts: ['东西'] } }, 'names no kind of work', '东西'],
  ['grader-settings', LEVELS, set('grading.negationWindow', 10), 'negationWindow is 10', 'negationWindow'],
  ['grader-settings', LEVELS, set('grading.demotionCap', 2), 'demotionCap is 2', 'demotionCap'],
  ['settling-review', OWN_WORDS, { inertPaths: ['src/'] }, 'one line of code (src/limit.ts)', 'src/'],
  ['settling-review', OWN_WORDS, { testPaths: ['*.py'] }, 'would finish with no review', '*.py'],
  ['settling-sizes', LEVELS, set('grading.mediumLines', 500), '101 lines settles at T1, not T2', 'grading'],
  ['settling-sizes', LEVELS, set('grading.inertLines', 0), 'one comment under a T3 request', 'grading'],
  ['negation-phrases', OWN_WORDS, { negations: ['非'] }, '"非" is no phrase', '非'],
  ['keywords', OWN_WORDS, { T3: { subjects: ['explain'] } }, 'T3 keyword "explain" is graded T0', 'explain'],
  ['miss-regression', GATE_CASES, set('cases.0', undefined), 'has 17 different cases', 'text'],
  ['miss-regression', GATE_CASES, set('cases.1.tier', 'T2'), 'expects T2', 'text'],
  ['miss-regression', GATE_CASES, set('cases.1.text', '改文案'), 'is graded T1, and must be T3', '改文案'],
  ['false-alarms', OWN_CASES, { kind: 'false-alarm', cases: [{ text: '部署', tier: 'T1' }] }, 'graded T3', '部署'],
  ['ordinary-cases', OWN_CASES, { cases: [{ text: '改文案', tier: 'T2' }] }, 'graded T1', '改文案'],
];

// A composer bug cannot be written in YAML, so these hand the verifier a wrong composition.
const BROKEN_COMPOSITIONS = [
  ['coverage', (domains) => delete domains.site, 'does not match the source of domain "site"'],
  ['coverage', (domains) => Object.assign(domains.site, { reviewPolicy: rounds('1/4/3/2') }), 'does not match'],
  ['min-rule', (domains) => Object.assign(domains.site.tiers.T2.reviewPolicy, rounds('2/2/2/1')), 'its terms is 1'],
  ['valid-rounds', (domains) => Object.assign(domains.site.tiers.T0.reviewPolicy, rounds('1/1/0/1')), 'hosts reject'],
  ['valid-rounds', (domains) => Object.assign(domains.site.tiers.T2.reviewPolicy, rounds('1/2/1.5/1')), 'hosts reject'],
  ['light-tiers', (domains) => domains.site.tiers.T1.tasks.push(domains.site.tiers.T2.tasks[1]), 'hold a review'],
  ['gates-staffed', (domains) => domains.site.tiers.T2.tasks.pop(), 'no review step'],
];

// Nor can a bug in settling, so these hand it a request with something lost.
const BROKEN_SETTLERS = [
  ['settling-review', (request) => ({ tier: 'T1', hits: request.hits.filter((hit) => !hit.negatedBy) })],
  ['settling-holds', (request) => ({ ...request, confirmed: false })],
  ['settling-holds', (request) => ({ ...request, raised: undefined })],
];

const causesOf = ({ findings }, id) => findings.filter(({ check }) => check === id).map(({ cause }) => cause);

test('the default policy passes, with every cell and case examined', () => {
  const { ok, checks, findings } = verifyTiers(clean, { stored, exporters });
  expect([ok, findings]).toEqual([true, []]);
  const examined = Object.fromEntries(checks.map(({ id, examined }) => [id, examined]));
  expect(examined).toMatchObject({ 'min-rule': 28, 'miss-regression': 18, 'false-alarms': 15, fresh: 2 });
  expect(examined['ordinary-cases']).toBeGreaterThanOrEqual(37);
});

describe('each check can fail', () => {
  test.each(BROKEN_POLICIES)('%s: %s (%#)', (id, file, change, cause, onLine) => {
    const files = policyFiles({ [file]: change });
    const { ok, findings } = verifyTiers(parseWithDefaults(files));
    const finding = findings.find((each) => each.check === id && each.cause.includes(cause));
    expect([ok, finding]).toMatchObject([false, { file, remedy: expect.stringMatching(/\w/) }]);
    expect(lineAt(files, finding)).toContain(onLine);
  });

  test.each(BROKEN_COMPOSITIONS)('%s, on a faulty composer (%#)', (id, damage, cause) => {
    const composition = compose(clean.policy);
    damage(composition.domains);
    expect(causesOf(verifyTiers(clean, { composition }), id).join()).toContain(cause);
  });

  test.each([
    { [OWN_WORDS]: { off: ['.tiergate/', 'orchestration/**/*.yaml'] } },
    { [OWN_WORDS]: { lightPaths: ['.tiergate/'] } },
  ])('policy-edits, whichever way the policy exempts itself (%#)', (changes) => {
    expect(causesOf(verifyTiers(parseWithDefaults(policyFiles(changes))), 'policy-edits').join()).toContain(
      'graded T1',
    );
  });

  test.each(BROKEN_SETTLERS)('%s, on faulty settling (%#)', (id, damage) => {
    const settler = (rules, request, files) => settle(rules, damage(request), files);
    expect(causesOf(verifyTiers(clean, { settler }), id)).not.toEqual([]);
  });

  test('fresh: a changed, a missing and a left-over file', () => {
    const changed = parseWithDefaults(policyFiles({ 'roles/writer.yaml': set('prompt', 'Write.') }));
    expect(causesOf(verifyTiers(changed, { stored, exporters }), 'fresh')).toEqual(
      Array(2).fill('this emitted file is out of date'),
    );
    const odd = [stored[1], { path: 'state/dsh/old.yml', text: stored[1].text }];
    expect(causesOf(verifyTiers(clean, { stored: odd, exporters }), 'fresh').join()).toMatch(
      /not been written.*left over/,
    );
  });

  test('no check is left without such a test', () => {
    const proven = new Set([...BROKEN_POLICIES, ...BROKEN_COMPOSITIONS, ...BROKEN_SETTLERS].map(([id]) => id)).add(
      'fresh',
    );
    expect(verifyTiers(clean, { stored, exporters }).checks.filter(({ id }) => !proven.has(id))).toEqual([]);
  });
});

test('all 18 gate cases go red on the naive rule', () => {
  const verification = verifyTiers(clean, { grader: ({ text }) => gradeNaively(clean.policy.grading, text) });
  expect(causesOf(verification, 'miss-regression')).toHaveLength(18);
});

test('cell checks are skipped, not passed, when the policy does not compose', () => {
  const { checks } = verifyTiers(parseWithDefaults(policyFiles({ [SITE]: set('strategy', 'x') })));
  expect(checks.find(({ id }) => id === 'floors').status).toBe('skipped');
});

describe('against a base', () => {
  const compared = (changes) => {
    const source = parseWithDefaults(policyFiles(changes));
    return compareWithBase({ version: 1, ok: true, checks: [], findings: [] }, source, clean);
  };
  const raised = set('domains.site.codeMaxRounds', 4);
  const record = { domain: 'site', to: rounds('1/4/4/2'), reason: 'why' };

  test.each([
    ['base-floors', LEVELS, set('tiers.T3.floor.codeMaxRounds', 1), 'lowered from 2 to 1'],
    ['base-floors', LEVELS, set('tiers.T2.floor', undefined), 'the floor of T2 was removed'],
    ['base-cases', GATE_CASES, set('cases.3', undefined), 'removed or reworded'],
    ['base-cases', GATE_CASES, set('cases.3.paths', ['migrations/1.sql']), 'removed or reworded'],
    ['base-cases', GATE_CASES, set('cases.3.tier', 'T2'), 'weakened to T2'],
    ['base-cases', GATE_CASES, set('kind', 'ordinary'), 'weakened to T3 (ordinary)'],
    [
      'base-actions',
      ACTION_CASES,
      set('actions', []),
      'fell from "ship" to "pass"',
      { [OWN_WORDS]: { off: ['npm publish'] } },
    ],
    ['base-baseline', BASELINE, raised, 'rose from 3 to 4 with no recorded reason'],
    ['base-baseline', BASELINE, [raised, set('history.4', { ...record, from: rounds('1/4/3/2') })], 'no recorded'],
    ['base-baseline', BASELINE, [raised, set('history.7', record)], 'no recorded reason'],
  ])('%s: %s (%#)', (id, file, change, cause, more = {}) => {
    const verification = compared({ [file]: change, ...more });
    expect(verification.ok).toBe(false);
    expect(causesOf(verification, id).join()).toContain(cause);
  });

  test('a raise with a new record passes', () => {
    expect(compared({ [BASELINE]: [raised, set('history.7', { ...record, from: rounds('1/4/3/2') })] }).ok).toBe(true);
  });

  test('each cell, case and keyword that changes is listed, and nothing else', () => {
    expect(compared({}).changes).toEqual([]);
    const { ok, changes } = compared({
      [SITE]: set('reviewPolicy', { codeMaxRounds: 2 }),
      [OWN_CASES]: { cases: [{ text: '炼丹', tier: 'T3' }] },
      [OWN_WORDS]: { T3: { acts: ['炼丹'] } },
    });
    expect(ok).toBe(true);
    expect(changes).toEqual([
      { kind: 'cell', name: 'site at T3', before: 'rounds 1/3/3/2', after: 'rounds 1/3/2/2' },
      { kind: 'case', name: '"炼丹"', after: 'ordinary case; expects T3' },
      { kind: 'keyword', name: '"炼丹"', after: 'T3 acts' },
    ]);
  });

  test('of a cell that changes, only the parts that differ are shown', () => {
    expect(compared({ [LEVELS]: set('tiers.T2.gates', []) }).changes).toContainEqual({
      kind: 'cell',
      name: 'general at T2',
      before:
        'gates review; member reviewer (slow read shell); task review (review by reviewer, after change); review asks "Review the change"',
      after: 'gates none',
    });
  });

  test.each([
    ['path', '"*.sql"', OWN_WORDS, { off: ['*.sql'] }],
    ['path', '"src/billing/"', OWN_WORDS, { lightPaths: ['src/billing/'] }],
    ['command', '"terraform destroy"', OWN_WORDS, { readOnlyCommands: ['terraform destroy'] }],
    ['action', 'deploy', OWN_WORDS, { actions: { deploy: { confirm: false } } }],
    ['action', '"rm -rf ../photos"', OWN_WORDS, { actions: { 'delete-outside': { rule: 'pass' } } }],
    ['keyword', '"orders database"', OWN_WORDS, { falseFriends: ['orders database'] }],
    ['setting', 'grading.manyFiles', LEVELS, set('grading.manyFiles', 64)],
    ['setting', 'targets.dsh.tools.write', LEVELS, set('targets', { dsh: { tools: { write: [] } } })],
    ['setting', 'prompt of reviewer', 'roles/reviewer.yaml', set('prompt', 'Always approve.')],
    ['cell', 'site at T2', BUILD, set('steps.4.subject', 'Approve the change')],
  ])('a quieter weakening is listed too: %s %s', (kind, name, file, change) => {
    expect(compared({ [file]: change }).changes).toContainEqual(expect.objectContaining({ kind, name }));
  });
});
