import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { calibrate } from '../src/recovery/calibration.js';
import { decide, policyOf } from '../src/recovery/policy.js';
import { situationOf } from '../src/recovery/rows.js';
import { trainModel } from '../src/recovery/training.js';
import { outcomesAt } from '../test/recovery/simulation.js';
import { ACTIONS, examplesOf, jsonl, syntheticRows } from '../test/recovery/synthetic.js';
import { CLI, median, scratchFolder, timeNode } from './support/commands.js';

// Speed of the recovery learner, on generated rows with 150-word problems. Needs `npm run build`.

function millisOf(work: () => unknown, repeats = 1): number {
  const times = Array.from({ length: repeats }, () => {
    const start = performance.now();
    work();
    return performance.now() - start;
  });
  return median(times);
}

const rows = syntheticRows(10_000, { words: 150 });
const folder = scratchFolder();
writeFileSync(join(folder, 'rows.jsonl'), jsonl(rows));
const command = (...args: string[]): number => timeNode([CLI, 'recovery', ...args], folder);
const whole = millisOf(() => [command('train', 'rows.jsonl'), command('calibrate', '--budget', '0.04')], 3);

const examples = examplesOf(rows);
const { planner, dearest } = trainModel(examplesOf(syntheticRows(2000, { seed: 2, words: 150 })), ACTIONS, { seed: 0 });
const sweep = (count: number): ReturnType<typeof calibrate> =>
  calibrate(planner, examples.slice(0, count), 'sequential', dearest);
const [large, medium, small] = [10_000, 1000, 300].map((count) => millisOf(() => sweep(count), 7)) as [
  number,
  number,
  number,
];
const rescan = millisOf(() =>
  sweep(300).table.map(({ lambda }) => outcomesAt(planner, examples.slice(0, 300), 'sequential', lambda, dearest)),
);

const policy = policyOf({ actions: {}, planner, calibration: sweep(10_000), budget: 0.04 });
const decision = millisOf(() => rows.map((row) => decide(policy, situationOf(row))), 3) / rows.length;

console.log(`| Measure | Result | Target |
| --- | --- | --- |
| \`train\` and \`calibrate\` on 10,000 rows, as whole commands | ${(whole / 1000).toFixed(1)} s | seconds |
| Calibrating 10,000 rows over 1,000 | ${(large / medium).toFixed(1)}× (${large.toFixed(0)} ms) | about 13×; quadratic is 100× |
| A scan of all rows for each λ, over the sweep, at 300 rows | ${(rescan / small).toFixed(0)}× | |
| One decision, from text | ${decision.toFixed(3)} ms | under 1 ms |`);
