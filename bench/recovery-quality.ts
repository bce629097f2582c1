import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { BUILT_IN_ACTIONS } from '../src/recovery/actions.js';
import { type Evaluation, evaluate, type Performance } from '../src/recovery/evaluation.js';
import type { Example } from '../src/recovery/examples.js';
import { readExamples } from '../src/recovery/files/sources.js';
import { averageForecast } from '../src/recovery/learner.js';
import { actionsOf } from '../src/recovery/rows.js';
import { holdOut } from '../src/recovery/splits.js';
import { trainModel } from '../src/recovery/training.js';
import { largest } from '../src/statistics.js';
import { heavyTailed, simulate } from '../test/recovery/simulation.js';
import { ACTIONS, examplesOf } from '../test/recovery/synthetic.js';

// Solve rates and the budget guarantee, on recorded outcomes. The argument is the folder that holds them.

const folder = process.argv[2] ?? '../shared/data/outcomes';
const SPLITS = 100;

async function evaluated(name: string, share: number): Promise<Evaluation> {
  const examples = await readExamples([join(folder, `${name}.jsonl`)], BUILT_IN_ACTIONS);
  const actions = actionsOf(examples);
  return evaluate(examples, actions, {
    seed: 0,
    splits: SPLITS,
    budget: share * largest(averageForecast(examples, actions).costs),
  });
}

console.log(
  '| Set | Budget | always-escalate | single-step | fixed-mix | tiergate | Target |\n| --- | --- | --- | --- | --- | --- | --- |',
);
for (const [name, target, shares] of [
  ['recovery-humaneval', 0.7, [0.35, 0.6, 0.7]],
  ['recovery-mbpp-humaneval', 0.6, [0.35, 0.6]],
] as const) {
  for (const share of shares) {
    const { policies } = await evaluated(name, share);
    const cell = (policy: string): string => {
      const { solveRate, meanCost } = policies[policy] as Performance;
      return `${solveRate.toFixed(3)} at ${((100 * meanCost) / (policies['always-escalate'] as Performance).meanCost).toFixed(0)}%`;
    };
    const cells = ['always-escalate', 'single-step', 'fixed-mix', 'tiergate'].map(cell);
    console.log(
      `| ${name} | ${share * 100}% | ${cells.join(' | ')} | ${share === target ? "always-escalate's rate" : ''} |`,
    );
  }
}

console.log('\n| Set | APGR | Target |\n| --- | --- | --- |');
for (const [name, target] of [
  ['fastslow-gsm8k', '0.63'],
  ['fastslow-swebench', ''],
] as const) {
  console.log(`| ${name} | ${(await evaluated(name, 0.35)).fastSlow?.apgr.toFixed(3)} | ${target} |`);
}

/**
 * These rows say only whether one of the two cheap actions worked, so the two are one action here. Escalate is left
 * out: its result is unknown, and its cost was filled in exactly where a cheap action worked, which gives the label away.
 */
function codeRescue(): Example[] {
  const rows = readFileSync(join(folder, 'coderescue-costs.jsonl'), 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
  return examplesOf(
    rows.map(({ id, dataset, difficulty, firstCost, costs, cheapSolved }) => ({
      id,
      meta: { dataset, difficulty, firstCost },
      outcomes: { cheap: { solved: cheapSolved, cost: costs.reflect + costs.replan } },
    })),
  );
}

console.log(
  '\n| Costs | Budget | Mean cost of 1,000 calibrations on 360 rows | Single ones over | Target |\n| --- | --- | --- | --- | --- |',
);
for (const [name, examples, actions, budgets, givenCap] of [
  ['coderescue-costs', codeRescue(), ['cheap'], [0.0015, 0.003]],
  ['Pareto, shape 1.2, cap $2', heavyTailed(10_000, 1), ACTIONS, [0.015, 0.03], 2],
] as [string, Example[], string[], number[], number?][]) {
  const { training, held } = holdOut(examples, actions, 0.9, 0);
  const { planner, dearest } = trainModel(training, actions, { seed: 0 });
  for (const budget of budgets) {
    const { meanCost, over, refused } = simulate(planner, held, {
      calibrations: 1000,
      rows: 360,
      budget,
      cap: givenCap ?? dearest,
    });
    const result = refused > 0 ? `${refused} refused` : `${((100 * meanCost) / budget).toFixed(1)}% of the budget`;
    console.log(`| ${name} | $${budget} | ${result} | ${(100 * over).toFixed(0)}% | at most 100% |`);
  }
}
