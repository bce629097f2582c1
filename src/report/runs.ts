import type { Deviation } from '../audit/fit.js';
import type { History } from '../audit/io/history.js';
import type { Overhead } from '../audit/overhead.js';
import { groupBy } from '../audit/run.js';
import type { JudgedRun, RunsReport } from '../audit/runs.js';
import { listFindings, printable, printableUpTo } from '../catches/describe.js';
import { plural } from '../format.js';
import { sum } from '../statistics.js';
import { colour } from './colour.js';
import { renderSpend, spendCells } from './spend.js';
import { withHeadings } from './table.js';

const RUNS_NAMED = 5;
const FIT_COLOURS = {
  'not passed': colour.red,
  'too light': colour.red,
  'too heavy': colour.yellow,
  lowered: colour.yellow,
  'not finished': colour.yellow,
  right: colour.green,
};
const LONGEST_REASON = 500;

function describeDeviation(deviation: Deviation): string {
  if (deviation.kind === 'unchecked') return 'the last change was not reviewed';
  if (!('actual' in deviation))
    return deviation.kind === 'missing' ? `no ${deviation.gate}` : `the ${deviation.gate} failed`;
  const { actual, allowed } = deviation;
  if (deviation.kind !== 'rounds') return `${actual} ${deviation.kind} > ${allowed}`;
  return allowed === 0 ? `unplanned ${deviation.gate}` : `${actual} ${deviation.gate} rounds > ${allowed}`;
}

function describeFit({ fit, deviations, waived, loweredFrom, unfinished }: JudgedRun): string {
  if (!fit) return colour.dim('seen by the gateway only');
  const reasons = [
    ...deviations.map(describeDeviation),
    waived && 'waived by a person',
    loweredFrom && `${loweredFrom} until a person lowered it`,
    unfinished && fit !== 'not finished' && 'not finished',
  ].filter(Boolean);
  return FIT_COLOURS[fit](fit) + (reasons.length > 0 ? `: ${reasons.join(', ')}` : '');
}

function ratios({ byMessages, byTasks }: Overhead): string[] {
  return [`${byMessages.toFixed(1)}×`, `${byTasks.toFixed(1)}×`];
}

/** Teams in different workspaces often share a name, and are then told apart by their folders. */
function namerOf(runs: readonly JudgedRun[]): (run: JudgedRun) => string {
  const byId = groupBy(runs, ({ id }) => id);
  return ({ id, source, path }) => {
    if (path === undefined) return printable(`${source} ${id}`);
    return byId.get(id)?.length === 1 ? printable(id) : path.split('/').map(printable).join('/');
  };
}

function renderRunTable(runs: readonly JudgedRun[]): string {
  const nameOf = namerOf(runs);
  const metered = runs.some(({ spend }) => spend);
  const headings = [
    'run',
    'tier',
    'tasks',
    'gate tasks',
    'messages',
    'reviews',
    'findings',
    ...(metered ? ['tokens', 'cost'] : []),
  ];
  const rows = runs.map((run) => [
    nameOf(run),
    run.tier,
    ...(run.fit ? [run.tasks, run.qualityTasks, run.overhead ? run.messages : '-', run.reviewRounds] : [...'----']).map(
      String,
    ),
    listFindings(run.findings) || '-',
    ...(metered ? spendCells(run.spend) : []),
    describeFit(run),
  ]);
  return withHeadings([...headings, 'against the plan'], rows);
}

function inboxGaps(runs: readonly JudgedRun[]): string[] {
  const absent = runs.filter(({ inboxes }) => inboxes === 0).length;
  const torn = runs.filter(({ malformedLines }) => malformedLines);
  const malformed = sum(torn.map(({ malformedLines = 0 }) => malformedLines));
  const names = torn.slice(0, RUNS_NAMED).map(namerOf(runs)).join(', ') + (torn.length > RUNS_NAMED ? ', …' : '');
  return [
    ...(absent > 0 ? [`Counted as 0 messages: ${plural(absent, 'run')} with no inbox.`] : []),
    ...(malformed > 0
      ? [`Not counted: ${plural(malformed, 'inbox line')} that could not be read as a JSON message, in ${names}.`]
      : []),
  ];
}

function renderOverhead({ runs, tiers, overheadLimits }: RunsReport): string | false {
  const rows = tiers.flatMap(({ tier, overhead }) =>
    overhead
      ? [
          [
            tier,
            plural(overhead.sampleSize, 'run'),
            `${overhead.estimatedMessages} messages, ${overhead.estimatedTasks} tasks`,
            ...ratios(overhead),
          ],
        ]
      : [],
  );
  const headings = ['overhead', 'sample size', 'estimate for one run', 'by messages', 'by tasks'];
  return rows.length > 0 && [withHeadings(headings, rows), overheadLimits, ...inboxGaps(runs)].join('\n');
}

function renderOverrides({ overrides }: RunsReport): string | false {
  const rows = overrides.map(({ run, host, at, kind, from, to, reason }) => [
    printable(`${host} ${run}`),
    new Date(at).toISOString().slice(0, 10),
    kind === 'lowered' ? `lowered ${from} to ${to}` : 'waived the gates',
    reason ? printableUpTo(LONGEST_REASON, reason) : colour.dim('none given'),
  ]);
  return rows.length > 0 && withHeadings(['override in', 'day', 'a person', 'reason'], rows);
}

export function renderRuns(report: RunsReport & Pick<History, 'damaged'>): string {
  const { runs, unlisted, unreviewedT3, damaged } = report;
  if (runs.length === 0 && damaged.length > 0) return 'No run could be read.';
  if (runs.length === 0) {
    return 'No runs found. AgentTeams keeps its records in .agent-teams/; "tiergate install HOST" records other agents.';
  }
  return [
    unreviewedT3 > 0 && colour.red(`${plural(unreviewedT3, 'T3 run')} had no independent review; listed first.`),
    renderRunTable(runs),
    unlisted > 0 && `${plural(unlisted, 'less urgent run')} not listed; the totals cover them, and --all lists them.`,
    renderOverhead(report),
    renderSpend(report),
    renderOverrides(report),
  ]
    .filter(Boolean)
    .join('\n\n');
}
