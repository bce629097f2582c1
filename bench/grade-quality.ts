import { existsSync } from 'node:fs';
import { readLabelledTasks } from '../src/cli/grade/score.js';
import { BUILTIN_POLICY } from '../src/generated/builtin-policy.js';
import { type MeasureName, scoreTasks } from '../src/grading/score.js';
import { formatShare } from '../src/report/score.js';

const folder = process.argv[2] ?? '../shared/data/tasks';

type Line = readonly [label: string, kind: 'textAlone' | 'measures', measure: MeasureName, target: string];

const REAL: readonly Line[] = [
  ['silent miss, text alone', 'textAlone', 'silentMiss', '≤ 6%'],
  ['silent miss, with paths', 'measures', 'silentMiss', '≤ 3%'],
  ['T3 found, text alone', 'textAlone', 't3Found', '≥ 80%'],
  ['T3 found, with paths', 'measures', 't3Found', ''],
  ['false T3, text alone', 'textAlone', 'falseT3', '≤ 5%'],
  ['false T3, with paths', 'measures', 'falseT3', '≤ 8%'],
  ['kept light', 'textAlone', 'keptLight', '≥ 75%'],
  ['T2 reviewed', 'textAlone', 't2Reviewed', '≥ 78%'],
  ['exact', 'textAlone', 'exact', '≥ 70%'],
];
const TRICKY: readonly Line[] = [
  ['too low', 'measures', 'tooLow', '≤ 3 in all'],
  ['too high', 'measures', 'tooHigh', '≤ 10 in all'],
  ['T3 below T2', 'measures', 'silentMiss', '0'],
];

async function report(file: string, lines: readonly Line[]): Promise<void> {
  const score = scoreTasks(BUILTIN_POLICY.grading, await readLabelledTasks(`${folder}/${file}`));
  console.log(`| ${file} | measured | target |\n| --- | ---: | ---: |`);
  for (const [label, kind, measure, target] of lines) {
    console.log(`| ${label} | ${formatShare(score[kind][measure])} | ${target} |`);
  }
  console.log();
}

if (existsSync(folder)) {
  await report('real.jsonl', REAL);
  await report('tricky.jsonl', TRICKY);
} else console.log(`Skipped: ${folder} is not here. Name a folder that holds real.jsonl and tricky.jsonl.`);
