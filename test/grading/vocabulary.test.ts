import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { gradeTask, listTerms } from '../../src/grading/index.js';
import { gradeNaively } from '../../src/grading/naive.js';
import { RULES, rulesWith } from './support.js';

const tierWith = (team, text, work = {}) => gradeTask(rulesWith({ team }), { text, ...work }).tier;

test.each([
  ['adds a term', 'T3: {acts: [封帳, close the books]}', ['月底封账', 'Closing the books'], 'T3'],
  ['adds a pattern', 'T3: {subjects: [(pricing|rating) engine]}', ['fix the rating engine'], 'T3'],
  ['adds a pattern in full width', 'T3: {acts: [（封｜结）账]}', ['结账'], 'T3'],
  ['adds a pair', 'T3: {pairs: [{verbs: [void], objects: [shipment]}]}', ['void all late shipments'], 'T3'],
  ['moves a term down', 'T1: {subjects: [Kernel, 內核]}', ['fix the kernel', '改内核'], 'T1'],
  ['moves a term up', 'T3: {acts: [重构]}', ['重构首页'], 'T3'],
  ['moves a false friend', 'T3: {subjects: [生产力]}', ['生产力'], 'T3'],
  ['adds a false friend', 'falseFriends: [生产工单]', ['改生产工单'], 'T1'],
  ['switches off a term', 'off: [cluster, 集群]', ['fix the clusters', '改集群'], 'T1'],
  ['switches off a pair', 'off: [vacuum ... table]', ['vacuum the table'], 'T1'],
  ['adds a negation', 'negations: [甭管]', ['甭管数据库，改样式'], 'T2'],
])('a team file %s', (_, team, texts, tier) => {
  for (const text of texts) {
    expect(gradeTask(RULES, { text }).tier).not.toBe(tier);
    expect(tierWith(team, text)).toBe(tier);
  }
});

test('a team file changes path and command rules', () => {
  const team = 'T3: {paths: [docs/legal/, ./src/Rates.ts], commands: [ship* promote]}\noff: ["*.sql", docker push]';
  expect(tierWith(team, '', { paths: ['docs/legal/terms.md'] })).toBe('T3');
  expect(tierWith(team, '', { paths: ['src/rates.ts'] })).toBe('T3');
  expect(tierWith(team, '', { paths: ['report.sql'] })).toBe('T1');
  expect(tierWith(team, '', { commands: ['sudo shipit -v promote'] })).toBe('T3');
  expect(tierWith(team, '', { commands: ['docker push a'] })).toBe('T1');
});

test('a light term does not hide a heavier one inside it', () => {
  expect(tierWith('T1: {subjects: [核心链路]}', '改核心链路')).toBe('T3');
});

test('include selects fields and packs, and keeps the grammar', () => {
  const rules = rulesWith({ settings: 'include: [data, Light-ZH]' });
  const tiers = ['deploy', 'database', '不改数据库，调整样式'].map((text) => gradeTask(rules, { text }).tier);
  expect(tiers).toEqual(['T1', 'T3', 'T2']);
});

test.each([
  [{ settings: 'include:\n  - paymens' }, /levels.yaml:2:5: unknown vocabulary pack "paymens"\n.*"payments"/],
  [{ team: 'off:\n  - cluster\n  - kubernetis' }, /team.yaml:3:5: cannot switch off "kubernetis".*\n.*"kubernetes"/],
  [{ team: 'T3:\n  acts: [封账]\nT2:\n  acts: [封帳]' }, /team.yaml:4:10: duplicate term "封帳".*team.yaml:2/],
  [{ team: 'T3:\n  acts:\n    - 封账\n    - 封账' }, /team.yaml:4:7: duplicate term/],
  [{ team: 'T3:\n  acts: [封账，结账]' }, /team.yaml:2:10: "封账，结账" can never match/],
  [{ team: `T3:\n  acts: [${'(a|b|c)'.repeat(40)}]` }, /team.yaml:2:10: this pattern stands for more than 2000/],
])('a fault is located: %j', (files, message) => {
  expect(() => rulesWith(files)).toThrow(message);
});

test("listTerms gives the place of the user's own terms", () => {
  const own = listTerms(rulesWith({ team: 'T2:\n  acts:\n    - 排课' })).filter((term) => term.own);
  expect(own).toEqual([
    { term: '排课', sample: '排课', tier: 'T2', pack: 'team', own: true, file: 'team.yaml', line: 3, column: 7 },
  ]);
});

test('the examples in the team file that init copies are valid', () => {
  const commented = readFileSync('orchestration/vocabulary/team.yaml', 'utf8');
  expect(tierWith(commented.replace(/^# (?=\w+:| {2})/gm, ''), 'void the batch')).toBe('T3');
});

test('rules survive JSON', () => {
  const rules = rulesWith({ team: 'T3: {acts: [封账]}\noff: [drop ... column]' });
  expect(JSON.parse(JSON.stringify(rules))).toEqual(rules);
});

test('the naive rule takes any 不, 非, 免 or 别 in ten characters for a negation', () => {
  expect([9, 10].map((count) => gradeNaively(RULES, `非${'甲'.repeat(count)}部署`))).toEqual(['T1', 'T3']);
});
