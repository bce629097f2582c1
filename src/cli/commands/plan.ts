import type { Command } from 'commander';
import { withNestedPolicies } from '../../loading/nested.js';
import { loadSnapshot } from '../../loading/snapshot.js';
import { planTask } from '../../plan.js';
import type { Policy } from '../../policy/policy.js';
import { InputError } from '../../problems.js';
import { renderPlan } from '../../report/plan.js';
import { findWorkspace, type Workspace } from '../../storage/workspace.js';
import { typedPaths, withinProject } from '../grade/task.js';
import { collect, EXIT, printNote, printResult, type ReportOptions, withExamples, withRootAndJson } from '../io.js';

interface PlanOptions extends ReportOptions {
  domain?: string;
  path?: string[];
  check?: string;
}

/** An approval is bound to the task's text, so a plan that has none, or is heavy for another reason, stays open. */
async function requireConfirmation(workspace: Workspace, text: string | undefined): Promise<void> {
  const { confirmTask } = await import('../../guard/session/confirm-task.js');
  const confirmation = text === undefined ? undefined : await confirmTask(workspace, text, { onlyPlanning: true });
  if (confirmation?.status === 'confirmed')
    return printNote(`A person has confirmed this task, at ${confirmation.tier}.`);
  printNote(confirmation?.message ?? 'A person must confirm this task before it starts.');
  process.exitCode = EXIT.needsPerson;
}

function textIfHeavy(policy: Policy, text: string | undefined): string | undefined {
  return text && planTask(policy, { text }).needsConfirmation ? text : undefined;
}

async function plan(text: string | undefined, options: PlanOptions): Promise<void> {
  if ((text === undefined) === (options.check === undefined))
    throw new InputError({ cause: 'give either a task or --check FILE' });
  const workspace = findWorkspace(options);
  const { policy } = await loadSnapshot(workspace);
  if (options.check !== undefined) {
    const heavy = (await import('../check-plan.js')).checkPlanFile(policy, options.check, options);
    return heavy && requireConfirmation(workspace, textIfHeavy(policy, heavy.text));
  }
  if (!text?.trim()) throw new InputError({ cause: 'the task is empty' });
  const task = withinProject(workspace.project, { text, paths: typedPaths(workspace.project, options.path) });
  const result = planTask(await withNestedPolicies(workspace, policy, task.paths ?? []), task, options.domain);
  printResult({ text, ...result }, options, renderPlan);
  if (result.needsConfirmation) await requireConfirmation(workspace, textIfHeavy(policy, text));
}

export function define(command: Command): void {
  withRootAndJson(command)
    .argument('[text]', 'the task')
    .option('--domain <id>', "the task's domain (default: the one whose match fits, else defaultDomain)")
    .option('--path <file>', 'a file that the task writes (repeatable)', collect)
    .option('--check <file>', "hold a plan in JSON or YAML to its tier's rules; exit 1 if it breaks one")
    .action(plan);
  withExamples(command, 'plan "重构首页" --domain site', 'plan --check plan.json');
}
