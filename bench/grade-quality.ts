import { existsSync } from 'node:fs';
import { readLabelledTasks } from '../src/cli/grade/score.js';
import { BUILTIN_POLICY } from '../src/generated/builtin-policy.js';
import { type LabelledTask, type MeasureName, type Score, scoreTasks } from '../src/grading/score.js';
import { formatShare } from '../src/report/score.js';

const folder = process.argv[2] ?? '../shared/data/tasks';

/** Chosen before any row was read, and kept unseen until the measurement that docs/grading.md records. */
const SET_ASIDE = [
  'alphagov/notifications-api',
  'daviddwlee84/translate',
  'dromara/dax-pay',
  'jeremylongshore/intent-mail',
  'jesposito/walkabout',
  'KNaiFen/aio-coding-hub',
  'Wei-Shaw/claude-relay-service',
];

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

async function report(
  file: string,
  lines: readonly Line[],
  isSetAside: (task: LabelledTask) => boolean,
): Promise<void> {
  const tasks = await readLabelledTasks(`${folder}/${file}`);
  const parts = [tasks.filter((task) => !isSetAside(task)), tasks.filter(isSetAside), tasks];
  const scores: Score[] = parts.map((part) => scoreTasks(BUILTIN_POLICY.grading, part));
  console.log(`| ${file} | first part | set aside at first | all | target |\n| --- | ---: | ---: | ---: | ---: |`);
  for (const [label, kind, measure, target] of lines) {
    console.log(`| ${label} | ${scores.map((score) => formatShare(score[kind][measure])).join(' | ')} | ${target} |`);
  }
  console.log();
}

if (existsSync(folder)) {
  await report('real.jsonl', REAL, ({ source = '' }) => SET_ASIDE.some((name) => source.includes(name)));
  await report('tricky.jsonl', TRICKY, ({ line }) => line % 2 === 0);
} else console.log(`Skipped: ${folder} is not here. Name a folder that holds real.jsonl and tricky.jsonl.`);
