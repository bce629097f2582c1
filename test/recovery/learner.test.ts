import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { BUILT_IN_ACTIONS } from '../../src/recovery/actions.js';
import { evaluate } from '../../src/recovery/evaluation.js';
import { scorePrompt, trainFastSlow } from '../../src/recovery/fast-slow.js';
import { featuresOf } from '../../src/recovery/features.js';
import { readExamples } from '../../src/recovery/files/sources.js';
import { forecast } from '../../src/recovery/learner.js';
import { decide } from '../../src/recovery/policy.js';
import { actionsOf, situationOf } from '../../src/recovery/rows.js';
import { holdOut, nthSplit } from '../../src/recovery/splits.js';
import { fitCandidates, trainModel } from '../../src/recovery/training.js';
import { REPO } from '../support/cli.js';
import { ACTIONS, examplesOf, seededRandom, syntheticRows } from './synthetic.js';

const rows = syntheticRows(600);
const examples = examplesOf(rows);
const groupsOf = (some) => new Set(some.map(({ group }) => group));
const planFor = (planner, row) =>
  decide({ basis: 'learned', planner, mode: 'sequential', lambda: 5 }, situationOf(row)).plan;

describe('training', () => {
  test('learns which action each error calls for, in Chinese too, and when to give up', () => {
    const { planner, validation } = trainModel(examples, ACTIONS, { seed: 0 });
    expect(validation.learned).toBeGreaterThan(validation.fixedMix + 0.05);
    const first = (stderr) => planFor(planner, { problem: rows[0].problem, stderr })[0];
    expect(first('SyntaxError: unexpected token')).toBe('reflect');
    expect(first('断言失败：结果不正确')).toBe('replan');
    expect(first('deadlock detected in worker pool')).toBe('escalate');
    expect(first('the specification contradicts itself')).toBeUndefined();
  });

  test('keeps the fixed mix when the model misleads on rows that it has not seen, or cannot be validated', () => {
    const misled = rows.map((row) => ({
      ...row,
      scores: Object.fromEntries(ACTIONS.map((name) => [name, row.outcomes[name].solved ? 0.2 : 0.8])),
    }));
    expect(fitCandidates(examplesOf(misled), ACTIONS, { seed: 0, outsideScores: true }).kept).toBe('fixedMix');
    expect(fitCandidates(examples.slice(0, 12), ACTIONS, { seed: 0 })).toMatchObject({
      kept: 'fixedMix',
      validation: undefined,
    });
  });

  test('predicts a cost that grows with the first attempt’s', () => {
    const sized = rows.map((row, at) => {
      const size = 1 + (at % 10);
      return {
        ...row,
        meta: { firstCost: size / 1000 },
        outcomes: { reflect: { solved: at % 3 === 0, cost: size / 100 } },
      };
    });
    const { learned } = fitCandidates(examplesOf(sized), ['reflect'], { seed: 0 });
    const costAt = (firstCost) => forecast(learned, situationOf({ ...rows[0], meta: { firstCost } })).costs[0];
    expect(costAt(0.002)).toBeCloseTo(0.02, 2);
    expect(costAt('0.008')).toBeCloseTo(0.08, 2);
  });

  test('a label means that cheaper actions failed, and says nothing of dearer ones', () => {
    const costs = { escalate: 9, reflect: 2, replan: 1 };
    const [labelled, none] = examplesOf([
      { problem: 'a', label: 'Reflect', costs },
      { problem: 'b', label: 'none', costs },
    ]);
    expect(labelled.outcomes).toEqual({
      replan: { solved: false, cost: 1 },
      reflect: { solved: true, cost: 2 },
      escalate: { cost: 9 },
    });
    expect(Object.values(none.outcomes).map(({ solved }) => solved)).toEqual([false, false, false]);
  });

  test('is the same for the same seed, however the rows order their keys', () => {
    const outcomes = Object.fromEntries(Object.entries(rows[0].outcomes).reverse());
    expect(actionsOf(examplesOf([{ outcomes }]))).toEqual(ACTIONS);
    expect(trainModel(examples, ACTIONS, { seed: 3 })).toEqual(trainModel(examples, ACTIONS, { seed: 3 }));
  });
});

describe('leaks', () => {
  test('features come from the problem, verdict, stderr and meta alone, however they were saved', () => {
    const row = { problem: 'Sort A\nlist', stderr: 'x', outcomes: rows[0].outcomes };
    const [plain, other] = examplesOf([row, { ...row, id: 'solved', difficulty: 'hard', outcomes: rows[1].outcomes }]);
    expect(other.features).toEqual(plain.features);
    expect(featuresOf({ problem: 'ｓｏｒｔ a\r\nLIST\r\n', stderr: 'x' })).toEqual(plain.features);
  });

  test('no group is on two sides of a split, and five splits test every row once', () => {
    const splits = [0, 1, 2, 3, 4].map((nth) => nthSplit(examples, 0, nth));
    for (const { training, held, test: tested } of splits) {
      expect(groupsOf(training).size + groupsOf(held).size + groupsOf(tested).size).toBe(groupsOf(examples).size);
    }
    expect(new Set(splits.flatMap((split) => split.test)).size).toBe(examples.length);
  });

  test('rows that stop at the first success never calibrate, nor train on a held-out problem', () => {
    const censored = examples.map((example) => ({ ...example, censored: true }));
    const { training, held } = holdOut([...examples, ...censored], ACTIONS, 0.5, 0);
    expect(held.some((example) => example.censored)).toBe(false);
    expect([...groupsOf(training)].filter((group) => groupsOf(held).has(group))).toEqual([]);
  });

  test('a model gains nothing from a problem that repeats with the same outcome', () => {
    const repeated = syntheticRows(150, { telling: false }).flatMap(({ group, id, ...row }) => [row, row, row, row]);
    const { policies } = evaluate(examplesOf(repeated), ACTIONS, { seed: 0, splits: 5, budget: 0.04 });
    expect(policies.sequential.solveRate).toBeLessThan(policies['fixed-mix'].solveRate + 0.05);
  });
});

test('the fast/slow score is high where only the slow model succeeds', () => {
  const random = seededRandom(5);
  const prompts = rows.map(({ problem }, at) => {
    const hard = at % 2 === 0;
    const outcomes = {
      fast: { solved: random() < (hard ? 0.1 : 0.9), cost: 1 },
      slow: { solved: random() < 0.9, cost: 9 },
    };
    return { prompt: `${hard ? 'prove the theorem' : 'rename the file'} ${problem}`, outcomes };
  });
  const model = trainFastSlow(examplesOf(prompts));
  expect(scorePrompt(model, `prove the theorem ${rows[1].problem}`)).toBeGreaterThanOrEqual(0.5);
  expect(scorePrompt(model, `rename the file ${rows[1].problem}`)).toBeLessThanOrEqual(0.5);
  expect(prompts.filter(({ prompt }) => scorePrompt(model, prompt) >= 0.6).length / prompts.length).toBeCloseTo(0.4, 1);
});

const OUTCOMES = join(REPO, '../shared/data/outcomes');

describe.skipIf(!existsSync(OUTCOMES))('recorded outcomes (skipped without ../shared)', () => {
  const evaluated = async (name, budget) => {
    const recorded = await readExamples([join(OUTCOMES, `${name}.jsonl`)], BUILT_IN_ACTIONS);
    return evaluate(recorded, actionsOf(recorded), { seed: 0, splits: 20, budget });
  };

  test.each([
    ['recovery-humaneval', 0.0045, 0.7],
    ['recovery-mbpp-humaneval', 0.00149, 0.6],
  ])('%s: as many solved as always-escalate, for less', async (name, budget, share) => {
    const { tiergate, 'always-escalate': escalate } = (await evaluated(name, budget)).policies;
    expect(tiergate.solveRate).toBeGreaterThanOrEqual(escalate.solveRate);
    expect(tiergate.meanCost).toBeLessThanOrEqual(Math.min(budget, share * escalate.meanCost));
  });

  test('fastslow-gsm8k: APGR', async () => {
    expect((await evaluated('fastslow-gsm8k', 0.005)).fastSlow.apgr).toBeGreaterThanOrEqual(0.63);
  });
});
