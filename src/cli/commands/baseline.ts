import { join } from 'node:path';
import type { Command } from 'commander';
import { suggestName } from '../../input/nearest.js';
import { withUserPaths } from '../../loading/files.js';
import { parseWithDefaults, policyFilesOf } from '../../loading/load.js';
import { findDomain } from '../../plan.js';
import { adoption, raise, withRecord } from '../../policy/baseline-edit.js';
import { kindOfFile } from '../../policy/layout.js';
import type { Policy } from '../../policy/policy.js';
import type { BaselineRecord } from '../../policy/policy.schema.js';
import { InputError } from '../../problems.js';
import { withPolicyLock } from '../../storage/policy-lock.js';
import { findWorkspace } from '../../storage/workspace.js';
import { writeText } from '../../storage/write.js';
import { MOST_ROUNDS, type ReviewPolicy, ROUND_FIELDS } from '../../tiers.js';
import { printResult, type ReportOptions, withExamples, withRootAndJson } from '../io.js';

interface BaselineOptions extends ReportOptions {
  reason?: string;
}

function parseAssignment(assignment: string): [string, number] {
  const [name = '', value = ''] = assignment.normalize('NFKC').split('=');
  const field = ROUND_FIELDS.find((each) => each.toLowerCase() === name.trim().toLowerCase());
  if (!field) throw new InputError({ cause: `unknown field "${name}"`, remedy: suggestName(name, ROUND_FIELDS) });
  if (!/^\d+$/.test(value)) {
    throw new InputError({ cause: `"${assignment}" gives no whole number`, remedy: `Write it as ${field}=4.` });
  }
  if (Number(value) > MOST_ROUNDS) throw new InputError({ cause: `${field} may be at most ${MOST_ROUNDS}` });
  return [field, Number(value)];
}

function render({ domain, from, to }: BaselineRecord): string {
  const fields = ROUND_FIELDS.filter((field) => to[field] !== from?.[field]);
  const values = fields.map((field) => `${field} ${from ? `from ${from[field]} to ` : ''}${to[field]}`).join(', ');
  return `${domain}: ${from ? 'raised' : 'adopted at'} ${values}. Run "tiergate compose" to apply it.`;
}

type Decide = (policy: Policy) => BaselineRecord;

function editBaseline(root: string, decide: Decide): BaselineRecord {
  const { entry, edited } = withUserPaths(root, () => {
    const files = policyFilesOf({ root });
    const entry = decide(parseWithDefaults(files).policy);
    const edited = files
      .filter(({ path }) => kindOfFile(path) === 'baseline')
      .map(({ path, text }) => ({ path, text: withRecord(text, entry) }));
    return { entry, edited };
  });
  for (const { path, text } of edited) writeText(join(root, path), text);
  return entry;
}

async function record(options: BaselineOptions, decide: Decide): Promise<void> {
  const { root, localDir } = findWorkspace(options);
  if (root === undefined) {
    throw new InputError({ cause: 'the built-in policy cannot be changed', remedy: 'Run "tiergate init" first.' });
  }
  printResult(await withPolicyLock(localDir, () => editBaseline(root, decide)), options, render);
}

export function define(command: Command): void {
  const adoptExample = 'baseline adopt mobile';
  const raiseExample = 'baseline raise development codeMaxRounds=4 --reason "audits need a fourth round"';
  const adopt = withRootAndJson(command.command('adopt'))
    .description('give a new domain its pre-change values')
    .argument('<domain>')
    .option('--reason <text>', 'why the domain is added')
    .action((name: string, options: BaselineOptions) =>
      record(options, (policy) => adoption(policy, findDomain(policy, name), options.reason)),
    );
  const raiseCommand = withRootAndJson(command.command('raise'))
    .description('raise pre-change values, recording the old, the new and the reason')
    .argument('<domain>')
    .argument('<field=value...>', `fields: ${ROUND_FIELDS.join(', ')}`)
    .requiredOption('--reason <text>', 'why the domain needs more rounds')
    .action((name: string, assignments: string[], options: BaselineOptions) => {
      const values: Partial<ReviewPolicy> = Object.fromEntries(assignments.map(parseAssignment));
      return record(options, (policy) => raise(policy, findDomain(policy, name), values, options.reason ?? ''));
    });
  withExamples(adopt, adoptExample);
  withExamples(raiseCommand, raiseExample);
  withExamples(command, adoptExample, raiseExample);
}
