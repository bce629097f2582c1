import { appendLedger } from '../../src/storage/ledger.js';

// Builders of synthetic records.

export const START = Date.UTC(2026, 8, 1);
export const GOALS = {
  T0: 'What does this function do?',
  T1: 'Fix the typo in the README',
  T2: 'Refactor the settings page',
  T3: 'Migrate the production database',
};

export function task(id, fields = {}) {
  return { id, subject: `Step ${id}`, status: 'completed', assignee: 'engineer', dependencies: [], ...fields };
}

export function finding(id, severity = 'high', fields = {}) {
  return { id, severity, problem: `Problem ${id}`, requiredFix: 'Fix it', ...fields };
}

export function review(id, reviewedTaskId, fields = {}) {
  return task(id, { kind: 'review', assignee: 'reviewer', reviewedTaskId, verdict: 'pass', ...fields });
}

export function failedReview(id, reviewedTaskId, findings, fields = {}) {
  return review(id, reviewedTaskId, { status: 'failed', verdict: 'needs_revision', findings, ...fields });
}

export function team(id, tier, tasks, fields = {}) {
  const members = [...new Set(tasks.map(({ assignee }) => assignee))].map((name) => ({ name }));
  return {
    id,
    name: id,
    description: GOALS[tier],
    captainSessionId: `s-${id}`,
    createdAt: START,
    members,
    tasks,
    ...fields,
  };
}

/** The files of these teams, archived in one workspace. */
export function archive(...teams) {
  return Object.fromEntries(teams.map((each) => [`.agent-teams/archive/${each.id}/team.json`, JSON.stringify(each)]));
}

export function messages(count, content = 'hello') {
  return `${JSON.stringify({ id: 'm', from: 'a', to: 'b', content, ts: START })}\n`.repeat(count);
}

export const CLEAN = [task('t1', { kind: 'implementation' }), review('t2', 't1')];
export const CAUGHT = [
  task('t1', { kind: 'implementation' }),
  failedReview('t2', 't1', [finding('F1')]),
  task('t3', { kind: 'repair', round: 2, sourceTaskId: 't1', sourceFindingIds: ['F1'], dependencies: ['t1'] }),
  review('t4', 't3', { round: 2, findings: [finding('F1', 'high', { resolved: true })] }),
];

export function usage(input, output, cacheRead = 0, cacheWrite = 0) {
  return { input, output, cacheRead, cacheWrite };
}

export function severities(counts = {}) {
  return { low: 0, medium: 0, high: 0, blocker: 0, ...counts };
}

/** Writes a guarded task: its start, then the facts a second apart. */
export function guardTask(localDir, { at = START, transcript, ...task }, facts = []) {
  const start = { kind: 'start', domain: 'general', basis: 'keyword', policy: 'hash', transcript };
  const common = { host: 'pi', session: 's1', task: 'a', tier: 'T2', ...task };
  appendLedger(
    localDir,
    'guard',
    [start, ...facts].map((fact, index) => ({ at: at + index * 1000, ...common, ...fact })),
  );
}

export function gatewayCall(fields = {}) {
  const route = {
    wire: 'openai-chat',
    tier: 'T1',
    taskType: 'edit',
    score: 0,
    chosen: 'fast',
    rule: 'default',
    gear: 'fast',
  };
  const result = { model: 'main/small', outcome: 'ok', decisionMs: 0.1, modelMs: 900, firstTokenMs: 300 };
  return {
    kind: 'call',
    at: START,
    id: 'r',
    task: 'g',
    ...route,
    ...result,
    usage: usage(100, 10),
    usd: 0.01,
    ...fields,
  };
}
