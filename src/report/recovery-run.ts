import { stripVTControlCharacters } from 'node:util';
import { usd } from '../format.js';
import type { BatchReport, TaskReport } from '../run/batch.js';
import type { Collected } from '../run/collect.js';
import type { TaskResult } from '../run/task.js';
import { lines } from './recovery.js';

const MOST_PATHS = 10;

function listed(paths: readonly string[]): string {
  const rest = paths.length - MOST_PATHS;
  return paths.slice(0, MOST_PATHS).join(', ') + (rest > 0 ? ` and ${rest} more` : '');
}

function particulars({ status, attempts, gates, paths, patch, undo, leftOut, setup, detail }: TaskResult): string {
  const marked = (name: string, passed: boolean): string => `${name} ${passed ? 'passed' : 'failed'}`;
  return lines(
    attempts.length > 0 && attempts.map(({ step, passed }) => marked(step, passed)).join(', '),
    gates.length > 0 && `gates: ${gates.map(({ gate, passed }) => marked(gate, passed)).join(', ')}`,
    paths && `files: ${listed(paths)}`,
    leftOut && `left out, as ignored or in another repository: ${listed(leftOut)}`,
    leftOut && status === 'failed' && 'if the check needs these, make them with --setup, as in --setup "npm install"',
    setup && `it passed after "${setup}", which you may need to run too`,
    undo && `to undo it: tiergate rescue ${undo}`,
    patch && status !== 'applied' && `not applied; the change is in "${patch}"`,
    detail ? stripVTControlCharacters(detail) : undefined,
  );
}

function renderTask(task: TaskReport<TaskResult>): string {
  const heading = `${task.id}: ${task.status}${'tier' in task ? ` (${task.tier})` : ''}${task.reason ? `: ${task.reason}` : ''}`;
  const body = 'attempts' in task ? particulars(task) : '';
  return lines(heading, body !== '' && body.replace(/^(?=.)/gm, '  '));
}

function summary({ tasks, cost, unpriced }: BatchReport<{ status: string }>): string {
  const counts = new Map<string, number>();
  for (const { status } of tasks) counts.set(status, (counts.get(status) ?? 0) + 1);
  const spent =
    unpriced && cost === 0
      ? 'The cost is not known.'
      : `${usd(cost)} spent${unpriced ? ', and more at no known price' : ''}.`;
  return `${[...counts].map(([status, count]) => `${count} ${status}`).join(', ')}. ${spent}`;
}

export function renderRun(report: BatchReport<TaskResult>): string {
  return lines(
    ...report.tasks.filter(({ status }) => status !== 'pending').map(renderTask),
    summary(report),
    report.status !== 'finished' && `Go on with: tiergate run --resume ${report.id}`,
  );
}

export function renderCollection(report: BatchReport<Collected> & { out: string }): string {
  return lines(
    ...report.tasks.map((task) => 'reason' in task && `${task.id}: ${task.status}: ${task.reason}`),
    summary(report),
    report.status === 'finished'
      ? `Next: tiergate recovery train ${report.out}`
      : 'Give the same command again to go on.',
  );
}
