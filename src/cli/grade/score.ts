import { validateLabelledRow } from '../../generated/grading.js';
import type { GradingRules } from '../../grading/rules.js';
import { type LabelledTask, scoreTasks } from '../../grading/score.js';
import { InputError } from '../../problems.js';
import { renderScore } from '../../report/score.js';
import { printResult, type ReportOptions } from '../io.js';
import { readTasks } from './files.js';
import { withinProject } from './task.js';

function groupName(typed: string | undefined): string | undefined {
  return typed?.normalize('NFKC').trim();
}

export async function readLabelledTasks(file: string): Promise<LabelledTask[]> {
  const tasks: LabelledTask[] = [];
  for await (const { line, value } of readTasks(file, validateLabelledRow)) {
    const { tier, min = tier, max = tier, source = value.family } = value;
    if (!min || !max || min > max) {
      const remedy = 'Give "tier", or "min" and "max" with the lower first.';
      throw new InputError({ file, line, cause: 'the row has no label to score against', remedy });
    }
    tasks.push({ ...value, min, max, line, source: groupName(source), lang: groupName(value.lang)?.toLowerCase() });
  }
  if (tasks.length === 0) throw new InputError({ file, cause: 'holds no tasks' });
  return tasks;
}

export async function printScore(
  rules: GradingRules,
  project: string,
  file: string,
  options: ReportOptions,
): Promise<void> {
  const tasks = (await readLabelledTasks(file)).map((task) => withinProject(project, task));
  printResult(scoreTasks(rules, tasks), options, renderScore);
}
