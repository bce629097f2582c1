import { basename } from 'node:path';
import type { Command } from 'commander';
import { evaluate } from '../../recovery/evaluation.js';
import { loadSettings } from '../../recovery/files/settings.js';
import { readExamples } from '../../recovery/files/sources.js';
import { writeStored } from '../../recovery/files/store.js';
import { actionsOf } from '../../recovery/rows.js';
import { renderEvaluation } from '../../report/recovery.js';
import { findWorkspace } from '../../storage/workspace.js';
import { printResult, type ReportOptions, withExamples, withRootAndJson } from '../io.js';
import { lacksScores, needsEveryAction } from './checks.js';
import { BUDGET_HELP, type LearningOptions, numberBetween, parseUsd, withCap, withLearning } from './options.js';

interface Options extends ReportOptions, LearningOptions {
  budget: number;
  cap?: number;
  splits: number;
}

async function evaluateFile(file: string, options: Options): Promise<void> {
  const workspace = findWorkspace(options);
  const settings = loadSettings(workspace);
  const { budget, cap = settings.cap, splits, seed, scores: outsideScores } = options;
  const incomplete = needsEveryAction();
  const examples = await readExamples(
    [file],
    settings.actions,
    (row) => incomplete(row) ?? (outsideScores ? lacksScores(row) : undefined),
  );
  const evaluation = {
    source: basename(file),
    ...evaluate(examples, actionsOf(examples), { budget, cap, splits, seed, outsideScores }),
  };
  printResult(evaluation, options, renderEvaluation);
  writeStored(workspace.localDir, 'evaluation', evaluation);
}

export function defineEvaluate(command: Command): void {
  command
    .description('compare recovery policies on recorded outcomes')
    .argument('<file>', 'outcome rows, as JSON Lines')
    .requiredOption('--budget <usd>', BUDGET_HELP, parseUsd)
    .option('--splits <n>', 'how many random splits to average', numberBetween(1, 1000), 20)
    .action(evaluateFile);
  withExamples(withRootAndJson(withLearning(withCap(command))), 'recovery evaluate outcomes.jsonl --budget 0.05');
}
