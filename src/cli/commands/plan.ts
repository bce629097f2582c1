import type { Command } from 'commander';
import { planTask } from '../../planning/plan.js';
import { loadSnapshot } from '../../policy/snapshot.js';
import { InputError } from '../../problems.js';
import { renderPlan } from '../../report/plan.js';
import { findWorkspace } from '../../storage/workspace.js';
import { EXIT, printNote, printResult, type ReportOptions, withExamples, withRootAndJson } from '../io.js';

interface PlanOptions extends ReportOptions {
  domain?: string;
}

async function plan(text: string, options: PlanOptions): Promise<void> {
  if (!text.trim()) throw new InputError({ cause: 'the task is empty' });
  const { policy } = await loadSnapshot(findWorkspace(options));
  const result = planTask(policy, { text }, options.domain);
  printResult(result, options, renderPlan);
  if (!result.needsConfirmation) return;
  printNote(`A person must confirm this ${result.tier} task before it starts.`);
  process.exitCode = EXIT.needsPerson;
}

export function define(command: Command): void {
  withRootAndJson(command)
    .argument('<text>', 'the task')
    .option('--domain <id>', "the task's domain (default: defaultDomain in levels.yaml)")
    .action(plan);
  withExamples(command, 'plan "重构首页" --domain site');
}
