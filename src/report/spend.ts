import type { RunsReport } from '../audit/runs.js';
import { gateShare, type SpendTotal } from '../audit/spending.js';
import { printable } from '../catches/describe.js';
import { percent, usd } from '../format.js';
import { type Spend, tokensOf } from '../routing/spend.js';
import { withHeadings } from './table.js';

const HEADINGS = ['calls', 'input', 'output', 'cache read', 'cache write', 'tokens', 'cost', 'on gates'];
const MOST_DAYS = 31;

export function spendCells(spend: Spend | undefined): string[] {
  if (!spend?.calls) return ['-', '-'];
  const { calls, usage, unpricedCalls, estimatedCalls } = spend;
  const cost = unpricedCalls === calls ? 'unpriced' : `${unpricedCalls > 0 ? '≥ ' : ''}${usd(spend.usd)}`;
  return [
    tokensOf(usage) > 0 ? `${estimatedCalls > 0 ? '~' : ''}${tokensOf(usage).toLocaleString('en-US')}` : '-',
    cost,
  ];
}

function rowOf(label: string, total: SpendTotal): string[] {
  const { input, output, cacheRead, cacheWrite } = total.spend.usage;
  const counts = [total.spend.calls, input, output, cacheRead, cacheWrite];
  const share = gateShare(total);
  const onGates = share === undefined ? '-' : percent(share, 0);
  return [label, ...counts.map((count) => count.toLocaleString('en-US')), ...spendCells(total.spend), onGates];
}

export function renderSpend({ tiers, hosts, days, total }: RunsReport): string | false {
  if (total.spend.calls === 0) return false;
  const byTier = tiers.filter(({ spend }) => spend.calls > 0).map((each) => rowOf(each.tier, each));
  const byHost = hosts.map((each) => rowOf(printable(each.host), each));
  const byDay = days.slice(-MOST_DAYS).map((each) => rowOf(each.day, each));
  const earlier =
    days.length > MOST_DAYS ? `\nThese are the last ${MOST_DAYS} days; --json has all ${days.length}.` : '';
  return [
    withHeadings(['spend by tier', ...HEADINGS], [...byTier, rowOf('all', total)]),
    withHeadings(['by host', ...HEADINGS], byHost),
    withHeadings(['by day (UTC)', ...HEADINGS], byDay) + earlier,
  ].join('\n\n');
}
