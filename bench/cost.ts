// The guard's measures and its cost on recorded sessions. Run: npx tsx bench/cost.ts [PATH…]
import { execFileSync } from 'node:child_process';
import { resolve } from 'node:path';
import { percentChange, usd } from '../src/format.js';
import type { Replay } from '../src/replay/outcome.js';
import { CLI, scratchFolder } from './support/commands.js';

const given = process.argv.slice(2);
const paths = (given.length > 0 ? given : ['../shared/data/sessions/sessions.jsonl']).map((path) => resolve(path));
const cwd = scratchFolder();
const replay = (...options: string[]): string =>
  execFileSync(process.execPath, [CLI, 'replay', ...paths, ...options], {
    cwd,
    env: { HOME: cwd },
    encoding: 'utf8',
    maxBuffer: 2 ** 30,
  });

console.log(replay());
const { totals, sessions }: Replay = JSON.parse(replay('--json'));
if (!totals.cost) throw new Error('The sessions hold no tokens.');
const { expected, dearGates, wordyFastModel } = totals.cost;
const ROWS = [
  ['the plain agent, guard alone', 'guardAlone', 'recorded', '≤ +15%'],
  ['the plain agent, with gears', 'withGears', 'recorded', '≤ -35%'],
  ['every task at T3, with gears', 'withGears', 'allT3', '≤ -75%'],
] as const;
console.log(
  `| against (${usd(expected.recorded)} as recorded) | estimate | target | gates cost 3× | fast model needs 2× |`,
);
console.log('|---|---:|---:|---:|---:|');
for (const [name, cost, base, target] of ROWS) {
  const [estimate, ...worse] = [expected, dearGates, wordyFastModel].map((costs) =>
    percentChange(costs[cost], costs[base]),
  );
  console.log(`| ${[name, estimate, target, ...worse].join(' | ')} |`);
}
const turns = sessions.flatMap((session) => session.turns);
const meeting = (rule: string): number => turns.filter(({ stops }) => stops.some((stop) => stop.rule === rule)).length;
console.log(
  `\nOf ${turns.length} turns, ${meeting('budget')} met a budget (target: 1 in 100) and ${meeting('loop')} were taken for a loop.`,
);
