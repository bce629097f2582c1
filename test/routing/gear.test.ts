import fc from 'fast-check';
import { expect, test } from 'vitest';
import { BUILTIN_POLICY } from '../../src/generated/builtin-policy.js';
import { demandReader, NO_DEMAND, TASK_TYPES } from '../../src/routing/demand.js';
import { findFiles } from '../../src/routing/files.js';
import { chooseGear } from '../../src/routing/gear.js';
import { listedWindow } from '../../src/routing/pricing.js';
import { mergeTasks, NEW_TASK, routeCall } from '../../src/routing/task.js';
import { TIERS } from '../../src/tiers.js';
import { DEFAULTS } from './settings.js';

const demandOf = demandReader(BUILTIN_POLICY.grading, DEFAULTS.choice);

test('the shipped models file states the defaults, and models that are listed', () => {
  const { routing, gears } = BUILTIN_POLICY.models;
  expect(routing).toEqual(DEFAULTS);
  for (const { model } of [...gears.fast, ...gears.slow]) expect(listedWindow(model), model).toBeGreaterThan(0);
});

test.each([
  [{ tier: 'T3', asked: 'fast' }, {}, 'slow', 'T3'],
  [{ asked: 'fast', tierGear: 'slow' }, { type: 'refactor', files: 9 }, 'fast', 'explicit'],
  [{ asked: 'fast', taskGear: 'slow' }, {}, 'slow', 'task'],
  [{ asked: 'slow' }, {}, 'slow', 'explicit'],
  [{ tierGear: 'slow' }, {}, 'slow', 'tier'],
  [{ failedFastAttempts: 1 }, {}, 'fast', 'default'],
  [{ failedFastAttempts: 2 }, {}, 'slow', 'failed-fast'],
  [{}, { type: 'architecture' }, 'slow', 'structural'],
  [{}, { files: 3, tokens: 8000 }, 'fast', 'default'],
  [{}, { files: 4 }, 'slow', 'files'],
  [{ statedType: 'refactor' }, { files: 2 }, 'fast', 'default'],
  [{ statedType: 'refactor' }, { files: 3 }, 'slow', 'score'],
  [{ statedType: 'refactor' }, { files: 2, tokens: 4001 }, 'slow', 'score'],
  [{}, { tokens: 8001 }, 'slow', 'context'],
  [{}, { learnedScore: 0.6 }, 'slow', 'score'],
])('%j with the demand %j is %s by the rule %s', (question, demand, gear, rule) => {
  const whole = { tier: 'T1', tierGear: 'fast', demand: { ...NO_DEMAND, ...demand }, ...question };
  expect(chooseGear(whole, DEFAULTS.choice)).toMatchObject({ gear, rule });
});

test.each([
  ['重构订单模块', 'refactor'],
  ['Start refactoring the parser', 'refactor'],
  ['设计一个缓存层', 'architecture'],
  ['調整系統架構', 'architecture'],
  ['Design the plugin API', 'architecture'],
  ['Fix the typo in design.md', 'change'],
  ['按设计稿改一下按钮颜色', 'change'],
  ['Fix the label that the designer flagged', 'change'],
  ['不要重构，只改错别字', 'change'],
  ['Fix the typo, do not refactor', 'change'],
])('%s is a %s', (text, type) => {
  expect(demandOf(text).type).toBe(type);
});

test.each([
  ['Edit src/a.ts, src/b.ts and ./src/a.ts.', 2],
  ['修改a.py、b.py和说明.md、计划.md', 4],
  ['Upgrade Node.js to 20.1, see https://example.com/a.html, e.g. foo.bar()', 0],
  ['Rename it in all 12 files', 12],
  ['改这 5 个文件', 5],
  ['Update Dockerfile and C:\\app\\main.go', 2],
])('%s spans %i files', (text, files) => {
  expect(findFiles(text).files).toBe(files);
});

test("whatever calls come, a task's tier and gear never fall, and T3 is slow", () => {
  const optional = (...values) => fc.constantFrom(undefined, ...values);
  const demand = fc.record({
    tier: optional(...TIERS),
    type: fc.constantFrom(...TASK_TYPES),
    files: fc.nat(5),
    tokens: fc.nat(9000),
  });
  const call = fc.record({
    demand,
    asked: optional('fast', 'slow'),
    statedTier: optional(...TIERS),
    side: fc.boolean(),
    usesTools: fc.boolean(),
  });
  const rules = { tierGears: { T0: 'fast', T1: 'fast', T2: 'fast', T3: 'fast' }, settings: DEFAULTS };
  fc.assert(
    fc.property(fc.array(call), (calls) => {
      let task = NEW_TASK;
      for (const facts of calls) {
        const [next, routed] = routeCall(task, facts, 0, rules);
        for (const later of [next, mergeTasks(next, task), mergeTasks(task, next)]) {
          expect(`${later.tier ?? ''}` >= `${task.tier ?? ''}` && later.gear >= task.gear).toBe(true);
        }
        const tiers = [task.tier, facts.demand.tier, facts.statedTier];
        if (tiers.includes('T3') || (task.gear === 'slow' && !routed.side)) expect(routed.gear).toBe('slow');
        task = next;
      }
    }),
    { seed: 6 },
  );
});
