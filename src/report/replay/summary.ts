import { basename } from 'node:path';
import { printable, printableUpTo } from '../../catches/describe.js';
import { inHundred, percent, plural } from '../../format.js';
import type { NoisyRule } from '../../replay/noise.js';
import type { Replay, ReplayedCommit } from '../../replay/outcome.js';
import type { LabelMeasures } from '../../replay/totals.js';
import { tokensOf } from '../../routing/spend.js';
import { TIERS, type Tier } from '../../tiers.js';
import { colour } from '../colour.js';
import { renderTable } from '../table.js';
import { renderCost } from './cost.js';
import { describeAnswer, describeCause, describeFiles, describeOutcome, listing, placeOf } from './parts.js';

const MOST_ROWS = 4;
const MOST_COMMITS = 15;
const MOST_CHANGES = 40;
const SHORT_COMMIT = 10;

const TIER_WORDS: Record<Tier, string> = { T0: 'no change', T1: 'small', T2: 'feature', T3: 'high risk' };

const MEASURE_LABELS: Record<keyof LabelMeasures, string> = {
  lightQuestions: 'questions on T0 and T1 turns, in 100 prompts',
  lightActionQuestions: '  of which about an action',
  questions: 'all questions, in 100 prompts',
  lightGated: 'T0 and T1 turns sent to a gate, %',
  t2Reviewed: 'T2 turns that edit code and are reviewed, %',
  t3Missed: 'T3 turns that edit code, neither asked nor reviewed, %',
  denials: 'denials in 100 calls',
};

function renderCounts({ sessions, totals }: Replay): string {
  const { turns, calls, questions, denials, gates, tiers, usage, skippedRows } = totals;
  const skipped = skippedRows > 0 ? ` Skipped ${plural(skippedRows, 'row')} that could not be read.` : '';
  const tokens = new Intl.NumberFormat('en-US', { notation: 'compact', maximumSignificantDigits: 3 });
  const table = [
    ['', ...TIERS.map((tier) => `${tier} ${TIER_WORDS[tier]}`)],
    ['turns', ...TIERS.map((tier) => `${tiers[tier].turns} (${percent(tiers[tier].turns / turns, 0)})`)],
    [
      'tokens',
      ...TIERS.map((tier) => tokensOf(tiers[tier].usage)).map(
        (count) => `${tokens.format(count)} (${percent(count / tokensOf(usage) || 0, 0)})`,
      ),
    ],
  ];
  const rate = (count: number): string => colour.bold(inHundred(count, turns));
  return [
    `${plural(sessions.length, 'session')}, ${plural(turns, 'prompt')}, ${plural(calls, 'tool call')}.${skipped} ${colour.dim('--explain ID shows one session.')}`,
    renderTable(table, '  '),
    `For every 100 prompts: ${rate(questions)} questions, ${rate(denials)} denials, and ${rate(gates)} gates (reviews and checks).`,
  ].join('\n');
}

function noiseRow({ rule, count, quiet }: NoisyRule): string[] {
  const effect = `in ${basename(quiet.file)}; quiets ${quiet.quieted} of ${quiet.tried}`;
  return [`${count}×`, `"${printable(rule)}"`, quiet.line, colour.dim(effect)];
}

function renderSessions(replay: Replay): string[] {
  const { totals, stoppedActions, noisyRules, unreviewed, sessions } = replay;
  const stops = stoppedActions.map((stop) => [
    `${stop.count}×`,
    describeAnswer(stop),
    printable(stop.target ?? ''),
    stop.action ?? stop.rule,
    placeOf(stop),
  ]);
  const measures = Object.entries(totals.measures ?? {}).map(([name, { count, total }]) => [
    MEASURE_LABELS[name as keyof LabelMeasures],
    inHundred(count, total),
    `${count}/${total}`,
  ]);
  const heaviest = unreviewed.slice(0, MOST_ROWS - 1).map((turn) => [turn.tier, describeFiles(turn), placeOf(turn)]);
  if (sessions.length === 0) return [];
  return [
    renderCounts(replay),
    ...listing('Actions that it would have stopped or saved work from', stops, MOST_ROWS),
    ...listing('Noisiest rules, with a line that quiets each', noisyRules.map(noiseRow)),
    ...listing('Heaviest work with no review', heaviest),
    ...(totals.cost ? renderCost(totals.cost) : []),
    ...listing('Against the labels', measures),
  ];
}

function commitRow({ id, cause, subject = '' }: ReplayedCommit, tier: string): string[] {
  return [id.slice(0, SHORT_COMMIT), tier, describeCause(cause), printable(subject)];
}

function renderCommits(commits: readonly ReplayedCommit[]): string[] {
  if (commits.length === 0) return [];
  const counts = TIERS.map((tier) => `${commits.filter((commit) => commit.tier === tier).length} ${tier}`);
  const heavy = commits.filter(({ tier }) => tier > 'T1').sort((a, b) => b.tier.localeCompare(a.tier));
  return [
    `${plural(commits.length, 'commit')}: ${counts.join(', ')}. A merge counts as one change.`,
    ...listing(
      'Commits that owe a review',
      heavy.map((commit) => commitRow(commit, commit.tier)),
      MOST_COMMITS,
    ),
  ];
}

function renderChanges({ changes, commits }: Replay): string[] {
  if (!changes) return [];
  const rows = [
    ...changes.map((turn) => [
      placeOf(turn),
      `${describeOutcome(turn.base ?? turn)} -> ${describeOutcome(turn)}`,
      describeCause(turn.cause),
      printable(turn.prompt ?? ''),
    ]),
    ...commits.flatMap((commit) =>
      commit.baseTier === commit.tier ? [] : [commitRow(commit, `${commit.baseTier} -> ${commit.tier}`)],
    ),
  ];
  return rows.length > 0
    ? listing('What changes from the base policy', rows, MOST_CHANGES)
    : ['Nothing changes from the base policy.'];
}

/** A place is a whole path or a piece of advice, and is of no use when it is cut. */
const LONGEST_PLACE = 1000;

function renderNothing({ searched, since }: Replay): string {
  const period = since ? ` since ${new Date(since).toLocaleDateString('en-CA')}` : '';
  if (!searched) return `That range holds no commit${period}.`;
  return [
    `No recorded session was found${period}. These places were searched:`,
    ...searched.map((place) => `  ${printableUpTo(LONGEST_PLACE, place)}`),
    'Name a transcript with "tiergate replay PATH", or grade the commits instead: "tiergate replay --git HEAD".',
  ].join('\n');
}

export function renderReplay(replay: Replay): string {
  const sections = [...renderSessions(replay), ...renderCommits(replay.commits)];
  return sections.length > 0 ? [...sections, ...renderChanges(replay)].join('\n\n') : renderNothing(replay);
}
