import { resolve } from 'node:path';
import { type Command, Option } from 'commander';
import { validateTaskRow } from '../../generated/run.js';
import { validated } from '../../input/validate.js';
import { InputError } from '../../problems.js';
import { loadRecoveryPolicy } from '../../recovery/files/sources.js';
import { renderRun } from '../../report/recovery-run.js';
import { forgetRun, owning, runBatch } from '../../run/batch.js';
import { type Choices, findUnfinished, type RunSpec, saveSpec } from '../../run/checkpoints.js';
import { newSpec, prepareRun, readTasks } from '../../run/prepare.js';
import { endTree } from '../../run/process-tree.js';
import { ensureRunnable } from '../../run/recover.js';
import { runTask } from '../../run/task.js';
import { findWorkspace, type Workspace } from '../../storage/workspace.js';
import { printNote, printResult, type ReportOptions, withExamples, withRootAndJson } from '../io.js';
import { exitCodeOf, LIMIT_HELP, TASKS_HELP, withAgent } from '../recovery/agent-options.js';
import { parseUsd, withBudget } from '../recovery/options.js';

interface Options extends ReportOptions, Choices {
  tasks?: string;
  resume?: true | string;
  /** Not for users: how the watcher of a run that was killed ends its agent. */
  endTree?: string;
}

async function specFor(workspace: Workspace, text: string | undefined, options: Options): Promise<RunSpec | undefined> {
  const { tasks: file, resume, json: _json, root: _root, ...choices } = options;
  if ([text, file, resume].filter((given) => given !== undefined).length !== 1) {
    throw new InputError({
      cause: 'give one of a task, --tasks FILE and --resume',
      remedy: 'tiergate run "fix the date parser" --check "npm test" --agent NAME',
    });
  }
  if (file !== undefined) {
    const tasks = await readTasks(file);
    return newSpec(workspace, `tasks\0${file === '-' ? JSON.stringify(tasks) : resolve(file)}`, tasks, choices);
  }
  if (text !== undefined) {
    return newSpec(
      workspace,
      `task\0${text}`,
      [validated({ text }, validateTaskRow, () => ({ file: 'the task' }))],
      choices,
    );
  }
  const spec = findUnfinished(workspace.localDir, resume === true ? undefined : resume);
  if (!spec && resume !== true) throw new InputError({ cause: `no unfinished run has the id "${resume}"` });
  // A command belongs to the agent that it was given with.
  const dropped = choices.agent === undefined ? {} : { command: undefined };
  return spec && { ...spec, choices: { ...spec.choices, ...dropped, ...choices } };
}

async function runTasks(text: string | undefined, options: Options): Promise<void> {
  if (options.endTree) return endTree(JSON.parse(options.endTree));
  const workspace = findWorkspace(options);
  const spec = await specFor(workspace, text, options);
  if (!spec) return printResult({ status: 'finished', cost: 0, tasks: [] }, options, () => 'No run is unfinished.');
  const { run, tasks, warning } = await prepareRun(workspace, spec);
  if (warning) printNote(warning);
  const policy = loadRecoveryPolicy(workspace.localDir, run.settings, spec.choices);
  ensureRunnable(policy, run.settings.actions);
  await owning(run, async () => {
    const isNew = !findUnfinished(workspace.localDir, spec.id);
    saveSpec(workspace.localDir, spec);
    const report = await runBatch(run, tasks, (job) => runTask(job, policy), printNote).catch((error) => {
      // A run that never got going must not hide an earlier one from --resume.
      if (isNew && !run.calledAgent) forgetRun(run);
      throw error;
    });
    printResult(report, options, renderRun);
    if (report.status === 'finished') forgetRun(run);
    process.exitCode = exitCodeOf(report, ['applied', 'unchanged']);
  });
}

export function define(command: Command): void {
  withBudget(withAgent(command.argument('[task]', 'what to do')))
    .option('--limit <usd>', LIMIT_HELP, parseUsd)
    .option('--tasks <file>', TASKS_HELP)
    .option('--resume [id]', 'go on with an unfinished run (default: the latest); other options replace its own')
    .addOption(new Option('--end-tree <json>').hideHelp())
    .action(runTasks);
  withExamples(
    withRootAndJson(command),
    'run "fix the date parser" --check "npm test" --agent pi',
    'run --tasks tasks.jsonl --check "npm test" --agent "my-agent --model {model}" --limit 5',
    'run --resume --limit 10',
  );
}
