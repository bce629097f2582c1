import type { Command } from 'commander';
import { validateFailureRow } from '../../generated/recovery.js';
import { InputError, type Position } from '../../problems.js';
import { loadSettings } from '../../recovery/files/settings.js';
import { loadRecoveryPolicy } from '../../recovery/files/sources.js';
import { type Decision, decide, type RecoveryPolicy } from '../../recovery/policy.js';
import type { FailureRow } from '../../recovery/recovery.schema.js';
import { situationOf } from '../../recovery/rows.js';
import { renderDecision } from '../../report/recovery.js';
import { readJsonl } from '../../storage/lines.js';
import { findWorkspace } from '../../storage/workspace.js';
import { printResult, type ReportOptions, withExamples, withRootAndJson } from '../io.js';
import { type BudgetOptions, withBudget } from './options.js';

interface Options extends ReportOptions, BudgetOptions {
  verdict?: string;
  stderr?: string;
  jsonl?: string;
}

function decideRow(policy: RecoveryPolicy, row: FailureRow, position?: Position): Decision {
  const situation = situationOf(row);
  const unscored =
    policy.basis === 'outside-scores' && policy.planner.actions.find((name) => situation.scores?.[name] === undefined);
  if (!unscored) return decide(policy, situation);
  const remedy = 'The model was trained with --scores, so each failure needs them: use --jsonl.';
  throw new InputError({ ...position, cause: `"scores" lacks "${unscored}"`, remedy });
}

async function decideFailure(problem: string | undefined, options: Options): Promise<void> {
  const { jsonl: file, verdict, stderr } = options;
  if ((problem === undefined) === (file === undefined))
    throw new InputError({ cause: 'give either the text of the problem or --jsonl FILE' });
  const workspace = findWorkspace(options);
  const policy = loadRecoveryPolicy(workspace.localDir, loadSettings(workspace), options);
  if (file === undefined) return printResult(decideRow(policy, { problem, verdict, stderr }), options, renderDecision);
  for await (const { line, value } of readJsonl(file, validateFailureRow)) {
    process.stdout.write(`${JSON.stringify(decideRow(policy, value, { file, line }))}\n`);
  }
}

export function defineDecide(command: Command): void {
  command
    .description('say what to do about one failure')
    .argument('[problem]', 'the task that failed')
    .option('--verdict <text>', 'the kind of failure, such as "assertion" or "timeout"')
    .option('--stderr <text>', 'what the check printed')
    .option(
      '--jsonl <file>',
      'rows of {problem, verdict, stderr, meta, scores} ("-" is stdin); prints one decision a line',
    )
    .action(decideFailure);
  withExamples(
    withRootAndJson(withBudget(command)),
    'recovery decide "sort the list" --stderr "TypeError: x is undefined" --budget 0.05',
  );
}
