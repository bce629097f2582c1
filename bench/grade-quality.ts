import { existsSync } from 'node:fs';
import { readLabelledTasks } from '../src/cli/grade/score.js';
import { BUILTIN_POLICY } from '../src/generated/builtin-policy.js';
import { type MeasureName, scoreTasks } from '../src/grading/score.js';
import { formatShare } from '../src/report/score.js';

const folder = process.argv[2] ?? '../shared/data/tasks';

const REAL: readonly MeasureName[] = ['silentMiss', 't3Found', 'falseT3', 'keptLight', 't2Reviewed', 'exact'];
const TRICKY: readonly MeasureName[] = ['tooLow', 'tooHigh', 'silentMiss'];

async function report(file: string, measures: readonly MeasureName[]): Promise<void> {
  const tasks = await readLabelledTasks(`${folder}/${file}`);
  const score = scoreTasks(BUILTIN_POLICY.grading, tasks);
  console.log(`| ${file} | text alone |\n| --- | ---: |`);
  for (const measure of measures) console.log(`| ${measure} | ${formatShare(score.textAlone[measure])} |`);
  console.log();
}

if (existsSync(folder)) {
  await report('corpus.jsonl', REAL);
  await report('real.jsonl', REAL);
  await report('tricky.jsonl', TRICKY);
} else console.log(`Skipped: ${folder} is not here. Name a folder with corpus.jsonl, real.jsonl and tricky.jsonl.`);
