import { type Command, InvalidArgumentError, Option } from 'commander';
import { parseDiff } from '../../grading/diff.js';
import { explainGrade } from '../../grading/explain.js';
import { gradeChange } from '../../grading/finished.js';
import { withNestedPolicies } from '../../loading/nested.js';
import { loadSnapshot } from '../../loading/snapshot.js';
import type { Policy } from '../../policy/policy.js';
import { InputError } from '../../problems.js';
import { findWorkspace, type Workspace } from '../../storage/workspace.js';
import { parseTier, type Tier } from '../../tiers.js';
import { isEmptyTask, typedPaths, withinProject } from '../grade/task.js';
import { collect, EXIT, printNote, printResult, type ReportOptions, withExamples, withRootAndJson } from '../io.js';

interface GradeOptions extends ReportOptions {
  path?: string[];
  command?: string[];
  diff?: string;
  maxTier?: Tier;
  jsonl?: string;
  score?: string;
}

/** Prints the grade of the task on the command line, and returns its tier. */
async function gradeOne(policy: Policy, workspace: Workspace, typed: string, options: GradeOptions): Promise<Tier> {
  const { project } = workspace;
  const text = typed === '-' ? await (await import('../grade/files.js')).readStdin() : typed;
  const diff =
    options.diff === undefined
      ? undefined
      : (await import('../../storage/changes.js')).diffSince(project, options.diff);
  const paths = typedPaths(project, options.path);
  const task = withinProject(project, { text, paths, commands: options.command, diff });
  if (isEmptyTask(task)) {
    throw new InputError({ cause: 'the task is empty', remedy: 'Give its text, or --path, --command or --diff.' });
  }
  const written = [...(task.paths ?? []), ...parseDiff(diff ?? '').flatMap(({ path, from }) => [path, from ?? path])];
  const rules = (await withNestedPolicies(workspace, policy, written)).grading;
  const actions = task.commands && (await import('../grade/actions.js'));
  const grade = actions ? actions.gradeWithActions(rules, project, task) : gradeChange(rules, task);
  const actionLines = actions ? `\n${actions.describeActions(grade)}` : '';
  if (process.stdout.isTTY && !options.json) {
    const { renderGrade } = await import('../../report/grade.js');
    printResult(grade, options, () => renderGrade(text, grade, process.stdout.columns) + actionLines);
  } else printResult(grade, options, () => explainGrade(grade) + actionLines);
  return grade.tier;
}

async function grade(words: string[], options: GradeOptions): Promise<void> {
  const { jsonl, score, maxTier = 'T3' } = options;
  if (words.length > 0 && (jsonl ?? score) !== undefined) {
    throw new InputError({ cause: 'give either the text of a task or a file of tasks, not both' });
  }
  const workspace = findWorkspace(options);
  const { policy } = await loadSnapshot(workspace);
  const rules = policy.grading;
  if (score !== undefined)
    return (await import('../grade/score.js')).printScore(rules, workspace.project, score, options);
  const tier =
    jsonl === undefined
      ? await gradeOne(policy, workspace, words.join(' '), options)
      : await (await import('../grade/files.js')).gradeRows(rules, workspace.project, jsonl);
  if (tier <= maxTier) return;
  printNote(`${tier} is above --max-tier ${maxTier}.`);
  process.exitCode = EXIT.findings;
}

function tierArgument(typed: string): Tier {
  const tier = parseTier(typed);
  if (!tier) throw new InvalidArgumentError('Use T0, T1, T2 or T3.');
  return tier;
}

export function define(command: Command): void {
  const ofOneTask = ['path', 'command', 'diff'];
  withRootAndJson(command)
    .argument('[text...]', 'the task; - reads it from stdin')
    .option('--path <file>', 'a file that the task writes (repeatable)', collect)
    .option('--command <line>', 'a shell command that the task runs; also shows its action (repeatable)', collect)
    .option('--diff <ref>', 'settle the tier by what changed since a git ref, or in a range A..B')
    .option('--max-tier <tier>', 'exit 1 if a grade is above this tier', tierArgument)
    .addOption(
      new Option('--jsonl <file>', 'grade each row {text, paths?, commands?, diff?}; - is stdin').conflicts(ofOneTask),
    )
    .addOption(
      new Option('--score <file>', 'measure the policy on rows that also have a "tier"').conflicts([
        ...ofOneTask,
        'jsonl',
        'maxTier',
      ]),
    )
    .action(grade);
  withExamples(
    command,
    'grade "不改数据库，只调整样式"',
    'grade "tidy up" --path db/migrations/0042.sql --json',
    'grade --diff origin/main --max-tier T1',
    'grade --score labelled.jsonl',
  );
}
