import { existsSync, realpathSync } from 'node:fs';
import { join } from 'node:path';
import type { Policy } from '../../policy/policy.js';
import type { Problem } from '../../problems.js';
import { type OnDamage, reportDamage } from '../../storage/damage.js';
import { Meter, mergeTeams } from '../meter.js';
import type { Run } from '../run.js';
import { type MeterQuery, meterTasks, readGuardedTasks } from './ledger-runs.js';
import { type Discovery, discoverRecords, readTeam } from './team-records.js';

export interface HistoryQuery extends Pick<MeterQuery, 'since' | 'onGatewayEntry'> {
  /** A folder to search for team records and further ledgers. */
  dir?: string;
  /** The local state whose ledger is always read. */
  localDir: string;
  /** Whether to read transcripts and the gateway's ledger for tokens and cost. */
  spend?: boolean;
  onProgress?: (message: string) => void;
}

export interface History {
  runs: Run[];
  /** What could not be read, and was skipped. */
  damaged: Problem[];
}

async function readTeams(
  policy: Policy,
  { dir, teams }: Discovery,
  onDamage: OnDamage,
  { onProgress }: HistoryQuery,
): Promise<Run[]> {
  const runs: Run[] = [];
  let done = 0;
  for (const [path, inboxes] of teams) {
    onProgress?.(`Reading run ${++done} of ${teams.size}`);
    try {
      const run = await readTeam(policy, dir, path, inboxes);
      if (run) runs.push(run);
    } catch (error) {
      reportDamage(join(dir, path), error, onDamage);
    }
  }
  return runs;
}

/** Every run that was active in the period, from team records and ledgers, each once. */
export async function readHistory(policy: Policy, query: HistoryQuery): Promise<History> {
  const { dir, since = 0, onProgress } = query;
  const damaged: Problem[] = [];
  const onDamage = (problem: Problem): void => void damaged.push(problem);
  onProgress?.('Looking for run records');
  const found = dir === undefined ? undefined : discoverRecords(dir, onDamage);
  const teams = found ? await readTeams(policy, found, onDamage, query) : [];

  onProgress?.('Reading the ledger');
  const folders = [query.localDir, ...(found?.localDirs ?? [])].filter((folder) => existsSync(folder));
  const localDirs = [...new Set(folders.map((folder) => realpathSync(folder)))];
  const tasks = await readGuardedTasks(localDirs, onDamage);
  const guarded = tasks.map(({ run }) => run);
  const meter = new Meter(guarded, since);
  const inPeriod = tasks.filter(({ run }) => run.lastActiveAt >= since);
  // A task that began before the period is metered whole.
  const meterQuery = { ...query, onDamage, since: Math.min(since, inPeriod[0]?.run.startedAt ?? since) };
  const gatewayOnly = query.spend ? await meterTasks(policy, meter, inPeriod, localDirs, meterQuery) : [];
  const runs = [...mergeTeams(teams, guarded, meter), ...gatewayOnly];
  return { runs: runs.filter(({ lastActiveAt }) => lastActiveAt >= since), damaged };
}
