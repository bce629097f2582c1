import type { Command } from 'commander';
import { recordsOf } from '../../audit/io/team-records.js';
import { judgeRuns } from '../../audit/runs.js';
import { loadPolicy } from '../../loading/load.js';
import { findDomain } from '../../plan.js';
import { renderRuns } from '../../report/runs.js';
import { findWorkspace } from '../../storage/workspace.js';
import { type PeriodOptions, readHistoryAloud, withSince } from '../audit/history.js';
import { printResult, type ReportOptions, withExamples, withRootAndJson } from '../io.js';

const MOST_LISTED = 20_000;

interface RunsOptions extends ReportOptions, PeriodOptions {
  domain?: string;
  all?: boolean;
}

async function run(dir: string | undefined, options: RunsOptions): Promise<void> {
  const { root, project, localDir } = findWorkspace(options);
  const { policy } = loadPolicy({ root });
  const domain = findDomain(policy, options.domain);
  const query = { dir: dir ?? recordsOf(project), localDir, since: options.since, spend: true };
  const { runs, damaged } = await readHistoryAloud(policy, query);
  const limit = options.all ? undefined : MOST_LISTED;
  printResult({ version: 1, ...judgeRuns(policy, runs, { domain, limit }), damaged }, options, renderRuns);
}

export function define(command: Command): void {
  withSince(withRootAndJson(command))
    .argument('[dir]', 'a workspace, a state folder, one team, or a tree of workspaces (default: .agent-teams)')
    .option('--domain <id>', 'the domain of runs whose record names none (default: defaultDomain in levels.yaml)')
    .option('--all', `list every run (default: the ${MOST_LISTED} most urgent)`)
    .action(run);
  withExamples(command, 'runs .', 'runs ~/work --since 7d --json');
}
