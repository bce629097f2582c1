import { type Command, Option } from 'commander';
import { formatProblem, InputError } from '../../problems.js';
import type { Example } from '../../recovery/examples.js';
import { isFastSlow, routingQuality, trainFastSlow } from '../../recovery/fast-slow.js';
import { loadSettings } from '../../recovery/files/settings.js';
import { readExamples, readLedgerExamples } from '../../recovery/files/sources.js';
import { writeStored } from '../../recovery/files/store.js';
import { fingerprint } from '../../recovery/hash.js';
import { basisOf } from '../../recovery/policy.js';
import { actionsOf } from '../../recovery/rows.js';
import { CALIBRATION_SHARE, holdOut } from '../../recovery/splits.js';
import { trainModel } from '../../recovery/training.js';
import { renderTraining, type TrainingReport } from '../../report/recovery.js';
import { findWorkspace } from '../../storage/workspace.js';
import { printNote, printResult, type ReportOptions, withExamples, withRootAndJson } from '../io.js';
import { lacksScores } from './checks.js';
import { type LearningOptions, numberBetween, withLearning } from './options.js';

interface Options extends ReportOptions, LearningOptions {
  ledger?: boolean;
  holdOut: number;
  out?: string;
  keep?: 'learned' | 'fixed-mix';
}

const VALIDATION_SPLITS = 5;

function trainRecovery(
  localDir: string,
  examples: readonly Example[],
  actions: string[],
  options: Options,
): TrainingReport {
  const { training, held } = holdOut(examples, actions, options.holdOut, options.seed);
  const keep = options.keep === 'fixed-mix' ? 'fixedMix' : options.keep;
  const model = trainModel(training, actions, { seed: options.seed, outsideScores: options.scores, keep });
  writeStored(localDir, 'held-out', { examples: held });
  const file = writeStored(localDir, 'model', { ...model, id: fingerprint(JSON.stringify(model)) });
  const { rows, validation, planner } = model;
  return { basis: basisOf(planner), actions, rows, heldOut: held.length, validation, file };
}

function trainRouter(
  localDir: string,
  examples: readonly Example[],
  actions: string[],
  { out, seed }: Options,
): TrainingReport {
  const file = writeStored(localDir, 'fast-slow', trainFastSlow(examples), out);
  return {
    basis: 'fast-slow',
    actions,
    rows: examples.length,
    heldOut: 0,
    routing: routingQuality(examples, seed, VALIDATION_SPLITS),
    file,
  };
}

async function train(files: string[], options: Options): Promise<void> {
  const workspace = findWorkspace(options);
  const { localDir } = workspace;
  const fromFiles = await readExamples(
    files,
    loadSettings(workspace).actions,
    options.scores ? lacksScores : undefined,
  );
  const useLedger = options.ledger || files.length === 0;
  const fromRuns = useLedger ? await readLedgerExamples(localDir, (problem) => printNote(formatProblem(problem))) : [];
  const examples = [...fromFiles, ...fromRuns];
  const actions = actionsOf(examples);
  if (actions.length === 0) {
    const remedy = 'Name a file from "tiergate recovery collect". Until then, recovery follows the fixed order.';
    throw new InputError({ cause: 'the ledger holds no recovered failure to train on', remedy });
  }
  if (options.out && !isFastSlow(actions)) throw new InputError({ cause: '--out is for fast/slow outcomes only' });
  const report = (isFastSlow(actions) ? trainRouter : trainRecovery)(localDir, examples, actions, options);
  printResult(report, options, renderTraining);
}

export function defineTrain(command: Command): void {
  command
    .description('fit the chance of success and the cost of each action')
    .argument('[files...]', 'outcome rows, as JSON Lines (default: the ledger)')
    .option('--ledger', 'add the failures that "run" recorded')
    .option(
      '--hold-out <share>',
      'the share of the groups kept for calibration',
      numberBetween(0, 0.9, { whole: false }),
      CALIBRATION_SHARE,
    )
    .addOption(
      new Option('--keep <model>', 'keep this one, whichever wins on validation').choices(['learned', 'fixed-mix']),
    )
    .option('--out <file>', 'where to write the scorer that fast/slow outcomes give')
    .action(train);
  withExamples(
    withRootAndJson(withLearning(command)),
    'recovery train outcomes.jsonl',
    'recovery train outcomes.jsonl --ledger',
  );
}
