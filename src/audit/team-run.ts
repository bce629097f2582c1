import type { Findings } from '../catches/findings.js';
import { VERDICTS } from '../gates/report.js';
import { gradeTask } from '../grading/grade.js';
import type { Policy } from '../policy/policy.js';
import { sum } from '../statistics.js';
import { GATES, recordOf, SEVERITIES } from '../tiers.js';
import { type Run, tally } from './run.js';
import type { Team, TeamTask } from './team.schema.js';
import { checksOf, mostRounds } from './team-checks.js';
import { findGateTasks, type GateTask } from './team-gates.js';

const OPEN = ['pending', 'claimed', 'in_progress'];
const STATUSES = [...OPEN, 'completed', 'failed', 'cancelled'];
const QUALITY_KINDS = ['requirements', 'implementation', 'verification', 'review', 'repair', 'integration'];

/** What a team's folder says beside `team.json`. */
export interface TeamFolder {
  name: string;
  path: string;
  archived: boolean;
  inboxes: number;
  messages: number;
  malformedLines: number;
}

/** The counts here are of entries as recorded: a repeated finding counts again, and so does an author's own verdict. */
export interface TeamRun extends Run, Omit<TeamFolder, 'name'> {
  tasksByStatus: Record<string, number>;
  qualityTasksByKind: Record<string, number>;
  findingsBySeverity: Findings;
  verdicts: Record<string, number>;
}

/** Profiles are named for their domain, with or without a tier after it. */
function domainOf({ domains }: Policy, profile = ''): string | undefined {
  return [profile, profile.replace(/-t[0-3]$/i, '')].find((name) => Object.hasOwn(domains, name));
}

/** Tasks are recorded in the order in which they were made, so a repair that no review follows was never seen. */
function endsInRepair(tasks: readonly TeamTask[], gateTasks: readonly GateTask[]): boolean {
  const reviews = new Set(gateTasks.flatMap(({ gate, task }) => (gate === 'review' ? [task] : [])));
  const last = tasks.findLast((task) => reviews.has(task) || (task.kind === 'repair' && task.status === 'completed'));
  return last?.kind === 'repair';
}

export function teamRun(policy: Policy, record: Team, { name, ...folder }: TeamFolder): TeamRun {
  const tasks = record.tasks.map((task) => ({
    ...task,
    kind: task.kind.toLowerCase(),
    status: task.status.toLowerCase(),
  }));
  const team = { ...record, tasks };
  const column = (pick: (task: TeamTask) => unknown): unknown[] => tasks.flatMap(pick);
  const { tier, basis } = gradeTask(policy.grading, { text: team.description?.trim() || team.name || name });
  const gateTasks = findGateTasks(team);
  const finished = gateTasks.filter(({ task }) => task.status === 'completed' || task.status === 'failed');
  const waiting = folder.archived ? [] : gateTasks.filter(({ task }) => OPEN.includes(task.status));
  const checks = checksOf(team, finished);
  const holdsGate = new Set(gateTasks.map(({ task }) => task));
  const qualityTasksByKind = tally(
    QUALITY_KINDS,
    column(({ kind }) => kind),
  );
  const startedAt = team.createdAt ?? 0;
  return {
    id: team.id ?? name,
    source: 'agent-teams',
    session: team.captainSessionId,
    startedAt,
    lastActiveAt: tasks.reduce((last, task) => Math.max(last, task.updatedAt ?? task.createdAt ?? 0), startedAt),
    tier,
    basis,
    domain: domainOf(policy, team.profile?.name),
    members: team.members.length,
    tasks: tasks.length,
    qualityTasks: sum(Object.values(qualityTasksByKind)),
    ...folder,
    checks,
    rounds: recordOf(GATES, (gate) => mostRounds(finished.filter((each) => each.gate === gate))),
    notDue: GATES.filter((gate) => waiting.some((each) => each.gate === gate)),
    unfinished: (!folder.archived && tasks.some(({ status }) => OPEN.includes(status))) || undefined,
    uncheckedChange: endsInRepair(tasks, [...finished, ...waiting]) || undefined,
    selfApprovals:
      tasks.filter((task) => task.verdict === 'pass' && !holdsGate.has(task)).length +
      checks.filter(({ result }) => result === 'self').length,
    tasksByStatus: tally(
      STATUSES,
      column(({ status }) => status),
    ),
    qualityTasksByKind,
    findingsBySeverity: tally(
      SEVERITIES,
      column(({ findings }) => findings.map(({ severity }) => severity)),
    ),
    verdicts: tally(
      VERDICTS,
      column(({ verdict }) => verdict),
    ),
  };
}
