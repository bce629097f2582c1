import { basename } from 'node:path';
import type { Command } from 'commander';
import { InputError } from '../../problems.js';
import { calibrate, cheapestBreakpoint } from '../../recovery/calibration.js';
import { loadSettings } from '../../recovery/files/settings.js';
import { readExamples } from '../../recovery/files/sources.js';
import { readStored, writeStored } from '../../recovery/files/store.js';
import { basisOf, requireBreakpoint } from '../../recovery/policy.js';
import { renderCalibration } from '../../report/recovery.js';
import { findWorkspace } from '../../storage/workspace.js';
import { printResult, type ReportOptions, withExamples, withRootAndJson } from '../io.js';
import { lacksScores, needsEveryAction } from './checks.js';
import { type BudgetOptions, withBudget } from './options.js';

interface Options extends ReportOptions, BudgetOptions {
  singleStep?: boolean;
}

async function calibrateModel(files: string[], options: Options): Promise<void> {
  const workspace = findWorkspace(options);
  const { localDir } = workspace;
  const settings = loadSettings(workspace);
  const model = readStored(localDir, 'model');
  if (!model)
    throw new InputError({ cause: 'no recovery model is trained', remedy: 'Run "tiergate recovery train" first.' });
  const basis = basisOf(model.planner);
  const incomplete = needsEveryAction(model.planner.actions);
  const offered =
    files.length > 0
      ? await readExamples(
          files,
          settings.actions,
          (row) => incomplete(row) ?? (basis === 'outside-scores' ? lacksScores(row) : undefined),
        )
      : (readStored(localDir, 'held-out')?.examples ?? []);
  const trainedOn = new Set(model.groups);
  const examples = offered.filter(({ group }) => !trainedOn.has(group));
  if (examples.length === 0) {
    const remedy =
      'Calibration needs rows that record every action, of problems that the model was not trained on. "tiergate recovery collect" makes them.';
    throw new InputError({ cause: 'no row is left to calibrate on', remedy });
  }
  const mode = options.singleStep ? 'single-step' : 'sequential';
  const calibration = calibrate(model.planner, examples, mode, options.cap ?? settings.cap ?? model.dearest);
  const budget = options.budget ?? settings.budget ?? readStored(localDir, 'calibration')?.budget;
  const chosen = budget === undefined ? undefined : requireBreakpoint(calibration, budget);
  const sources = files.length > 0 ? files.map((file) => basename(file)) : undefined;
  const stored = { ...calibration, model: model.id, basis, budget, sources };
  const file = writeStored(localDir, 'calibration', stored);
  const smallestBudget = cheapestBreakpoint(calibration).budget;
  printResult({ ...stored, chosen, smallestBudget, file }, options, renderCalibration);
}

export function defineCalibrate(command: Command): void {
  command
    .description('find the price of cost (λ) that keeps each budget')
    .argument('[files...]', 'outcome rows, as JSON Lines (default: those that "train" held out)')
    .option('--single-step', 'choose one action, as the CodeRescue paper does, in place of a sequence')
    .action(calibrateModel);
  withExamples(
    withRootAndJson(withBudget(command)),
    'recovery calibrate --budget 0.05',
    'recovery calibrate new.jsonl --budget 0.05 --cap 0.5',
  );
}
