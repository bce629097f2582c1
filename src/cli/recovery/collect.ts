import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import type { Command } from 'commander';
import { renderCollection } from '../../report/recovery-run.js';
import { forgetRun, owning, runBatch } from '../../run/batch.js';
import type { Choices } from '../../run/checkpoints.js';
import { collectorFor } from '../../run/collect.js';
import { newSpec, prepareRun, readTasks } from '../../run/prepare.js';
import { findWorkspace } from '../../storage/workspace.js';
import { printNote, printResult, type ReportOptions, withExamples, withRootAndJson } from '../io.js';
import { exitCodeOf, LIMIT_HELP, TASKS_HELP, withAgent } from './agent-options.js';
import { parseUsd } from './options.js';

interface Options extends ReportOptions, Choices {
  tasks: string;
  out: string;
}

async function collect(options: Options): Promise<void> {
  const { out } = options;
  const workspace = findWorkspace(options);
  const spec = newSpec(workspace, `collect\0${resolve(out)}`, await readTasks(options.tasks), options);
  const { run, tasks } = await prepareRun(workspace, spec);
  // The checkpoints last as long as the file, so that no task is paid for twice.
  if (!existsSync(out)) forgetRun(run);
  await owning(run, async () => {
    const report = await runBatch(run, tasks, await collectorFor(out), printNote);
    if (report.status === 'finished') run.trees.drop();
    printResult({ ...report, out }, options, renderCollection);
    process.exitCode = exitCodeOf(report, ['recorded', 'passed']);
  });
}

export function defineCollect(command: Command): void {
  command
    .description('try every action on the tasks that fail, and record what each did and cost')
    .requiredOption('--tasks <file>', TASKS_HELP)
    .requiredOption('--out <file>', 'the outcome rows; a file that is there is continued')
    .requiredOption('--limit <usd>', LIMIT_HELP, parseUsd)
    .action(collect);
  withExamples(
    withRootAndJson(withAgent(command)),
    'recovery collect --tasks tasks.jsonl --agent pi --check "npm test" --limit 20 --out outcomes.jsonl',
  );
}
