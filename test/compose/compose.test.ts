import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { parse, stringify } from 'yaml';
import { cellsOf, compose } from '../../src/compose.js';
import { soundPolicy } from '../../src/loading/load.js';
import { planTask } from '../../src/plan.js';
import { formatRounds, ROUND_FIELDS, TIERS } from '../../src/tiers.js';
import { BASELINE, policyFiles, rounds, set } from '../support/policy.js';

const policyWith = (changes?) => soundPolicy(policyFiles(changes)).policy;
const policy = policyWith();
const { domains } = compose(policy);

describe('the default policy', () => {
  test.each([
    ['general', 'T1', '1/4/3/2', '1/1/1/1'],
    ['writing', 'T1', '1/4/3/2', '1/1/1/1'],
    ['site', 'T1', '1/4/3/2', '1/1/1/1'],
    ['teaching', 'T1', '1/4/3/2', '1/1/1/1'],
    ['data-analysis', 'T2', '2/4/3/2', '2/2/2/1'],
    ['security-audit', 'T2', '2/4/3/2', '2/2/2/1'],
    ['development', 'T3', '2/4/3/2', '2/3/3/2'],
  ])('%s is usually %s, and goes from %s to %s', (id, tier, before, after) => {
    expect(domains[id]).toMatchObject({ tier, before: rounds(before), reviewPolicy: rounds(after) });
  });

  test('gates, gears and confirmation follow the tier', () => {
    const summary = TIERS.map((tier) => {
      const { gates, members, needsConfirmation } = domains.development.tiers[tier];
      return [gates.join(), members.map(({ name, gear }) => `${name}:${gear}`).join(), needsConfirmation];
    });
    expect(summary).toEqual([
      ['', 'researcher:fast', false],
      ['', 'engineer:fast', false],
      ['review', 'engineer:fast,reviewer:slow', false],
      ['requirements,verification,review', 'planner:slow,engineer:slow,verifier:slow,reviewer:slow', true],
    ]);
  });
});

test('each field names the term that bound it', () => {
  const changed = policyWith({
    'domains/site.yaml': set('reviewPolicy', { codeMaxRounds: 2 }),
    [BASELINE]: set('domains.site.maxRepairAttempts', 1),
  });
  expect(compose(changed).domains.site.tiers.T3).toMatchObject({
    reviewPolicy: rounds('1/3/2/1'),
    boundBy: {
      requirementsMinRounds: 'host-default',
      requirementsMaxRounds: 'cap',
      codeMaxRounds: 'declared',
      maxRepairAttempts: 'baseline',
    },
  });
});

test('law: a field is the least of its terms, whatever they are', () => {
  const anyRounds = fc.tuple(...ROUND_FIELDS.map(() => fc.integer({ min: 1, max: 9 }))).map((n) => rounds(n.join('/')));
  const declaredFields = fc.subarray([...ROUND_FIELDS]);
  fc.assert(
    fc.property(anyRounds, declaredFields, anyRounds, anyRounds, (declared, fields, cap, baseline) => {
      const changed = structuredClone({ ...policy, grading: undefined });
      changed.domains.site.reviewPolicy = Object.fromEntries(fields.map((field) => [field, declared[field]]));
      changed.levels.tiers.T2.cap = cap;
      changed.baseline.domains.site = baseline;
      const emitted = compose(changed).domains.site.tiers.T2.reviewPolicy;
      for (const field of ROUND_FIELDS) {
        const asked = fields.includes(field) ? declared[field] : rounds('1/4/3/2')[field];
        expect(emitted[field]).toBe(Math.min(asked, cap[field], baseline[field]));
      }
    }),
    { seed: 1, numRuns: 100 },
  );
});

test('the order of files and of keys does not change a byte', () => {
  const backwards = (a, b) => (String(a.key) < String(b.key) ? 1 : -1);
  const reordered = policyFiles()
    .map(({ path, text }) => ({ path, text: stringify(parse(text) ?? {}, { sortMapEntries: backwards }) }))
    .reverse();
  expect(JSON.stringify(compose(soundPolicy(reordered).policy))).toBe(JSON.stringify(compose(policy)));
});

test('a step that does not run hands its dependencies on', () => {
  const tasks = domains['data-analysis'].tiers.T2.tasks.map(({ id, dependencies }) => [id, dependencies]);
  expect(tasks).toEqual([
    ['evidence', []],
    ['change', ['evidence']],
    ['review', ['change']],
  ]);
});

test('no T0 member may write, even in a role that can', () => {
  const changed = policyWith({ 'roles/researcher.yaml': set('suites', ['change']) });
  const writers = cellsOf(compose(changed)).filter(({ cell }) =>
    cell.members.some(({ name, toolPolicy }) => name === 'researcher' && toolPolicy.includes('write')),
  );
  expect([...new Set(writers.map(({ tier }) => tier))]).toEqual(['T2', 'T3']);
});

test("a role's gear raises the tier's and never lowers it", () => {
  const { site } = compose(
    policyWith({ 'roles/web-developer.yaml': set('gear', 'slow'), 'roles/reviewer.yaml': set('gear', 'fast') }),
  ).domains;
  expect(site.tiers.T2.members.map(({ gear }) => gear)).toEqual(['slow', 'slow']);
});

describe('plan', () => {
  test("a task gets the cell of its own tier, not its domain's usual one", () => {
    const heavy = planTask(policy, { text: '把博客迁移到新的数据库' }, 'writing');
    expect([heavy.tier, formatRounds(heavy.reviewPolicy), heavy.gear]).toEqual(['T3', '1/3/3/2', 'slow']);
    const light = planTask(policy, { text: '改文案' }, 'Development');
    expect([light.tier, light.tasks.map(({ kind }) => kind)]).toEqual(['T1', ['work']]);
  });

  test('an unknown domain gets the nearest name', () => {
    expect(() => planTask(policy, { text: 'x' }, 'writting')).toThrow('Did you mean "writing"?');
    expect(() => planTask(policy, { text: 'x' }, 'constructor')).toThrow('unknown domain');
  });
});
