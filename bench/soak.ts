import { statSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { Redis } from 'ioredis';
import { request } from 'undici';
import type { GatewayEntry } from '../src/gateway/ledger-entries.js';
import { appendLedger, ledgerFiles, readLedger } from '../src/storage/ledger.js';
import { type Behaviour, startMockProvider, USAGE } from '../test/gateway/mock-provider.js';
import { startRedis } from '../test/gateway/redis-server.js';
import { median } from './support/commands.js';
import { LAST_WORD } from './support/instant-provider.js';
import { cpuMs, keepToFirstCore, megabytes, start, tiergate } from './support/load.js';
import { STREAM } from './support/workloads.js';

// Usage: npx tsx bench/soak.ts [minutes]

const MINUTES = Number(process.argv[2] ?? 10);
const STREAMS = 1000;
const CALLS_IN_A_TASK = 2;
const KEEP_TASK_MS = 20_000;
const PIECES = [...Array.from({ length: 39 }, (_, at) => `word${at} `), LAST_WORD];
const PACE_MS = 250;
const FAULTS: Behaviour[] = [
  { status: 500 },
  { status: 529 },
  { status: 429, headers: { 'retry-after-ms': '20' } },
  { fail: 'hang' },
  { fail: 'reset' },
  { fail: 'error-event' },
  { fail: 'reset', after: 20 },
  { fail: 'close', after: 20 },
];

const seen = { calls: 0, whole: 0, incomplete: 0, hungUp: 0, other: 0, tasks: 0, faults: 0 };
let primaryCalls = 0;

/** One call in five to the primary fails. */
function decide({ model, body }: { model: string; body: { stream?: boolean } }): Behaviour {
  const fails = body.stream && model === 'gpt-5.6-luna' && ++primaryCalls % 5 === 0;
  return { text: PIECES, paceMs: PACE_MS, ...(fails && FAULTS[seen.faults++ % FAULTS.length]) };
}

/** One client in fifty hangs up at the first content. */
async function call(url: string, task: string): Promise<keyof typeof seen> {
  const hangsUp = ++seen.calls % 50 === 0;
  const { body } = await request(url, { method: 'POST', body: STREAM.body, headers: { 'x-tiergate-task': task } });
  let text = '';
  for await (const chunk of body) {
    if (hangsUp) return 'hungUp';
    text += chunk;
  }
  if (text.includes('"incomplete":true')) return text.includes('[DONE]') ? 'other' : 'incomplete';
  return PIECES.every((piece) => text.split(`"${piece}"`).length === 2) && text.endsWith('[DONE]\n\n')
    ? 'whole'
    : 'other';
}

async function keepCalling(url: string, client: number, until: number): Promise<void> {
  await sleep((client / STREAMS) * PIECES.length * PACE_MS);
  while (Date.now() < until) {
    const task = `soak-${seen.tasks++}`;
    for (let turn = 0; turn < CALLS_IN_A_TASK; turn++) seen[await call(url, task).catch(() => 'other' as const)]++;
  }
}

/** So that even a short soak crosses into a second file. */
function nearlyFillLedger(localDir: string): void {
  const filler = Array(20).fill({ kind: 'filler', at: Date.now(), padding: ' '.repeat(10_000) });
  const size = (): number =>
    statSync(join(localDir, 'ledger', ledgerFiles(join(localDir, 'ledger'), '')[0] ?? '')).size;
  do appendLedger(localDir, 'gateway', filler);
  while (size() < 63.5 * 2 ** 20);
}

async function ledgerTotals(localDir: string): Promise<{ calls: number; bytes: number; wholeOutput: number }> {
  const totals = { calls: 0, bytes: 0, wholeOutput: 0 };
  for await (const batch of readLedger<GatewayEntry>(localDir, 'gateway')) {
    for (const entry of batch) {
      if (entry.kind !== 'call' || !entry.task.startsWith('soak-')) continue;
      totals.calls++;
      totals.bytes += JSON.stringify(entry).length + 1;
      if (entry.outcome === 'ok') totals.wholeOutput += entry.usage.output;
    }
  }
  return totals;
}

await keepToFirstCore();
const [mock, redis] = await Promise.all([startMockProvider({ decide, record: false }), startRedis()]);
process.once('exit', () => redis.child.kill());
const settings = { redis: { url: redis.url }, routing: { tasks: { keepMs: KEEP_TASK_MS } } };
const gateway = await start(tiergate('Tiergate', mock.url, settings));
const localDir = join(gateway.folder, '.tiergate/state/local');
nearlyFillLedger(localDir);

async function metric(name: string): Promise<number> {
  const text = await (await fetch(new URL('/metrics', gateway.url))).text();
  return Number(new RegExp(`^tiergate_${name} (\\d+)`, 'm').exec(text)?.[1]);
}

const countedBefore = await metric('decision_seconds_count');
const idleMemory = megabytes(gateway.pid, 'VmRSS');
const until = Date.now() + MINUTES * 60_000;
const clients = Promise.all(Array.from({ length: STREAMS }, (_, client) => keepCalling(gateway.url, client, until)));
const samples: { memory: number; open: number }[] = [];
while (Date.now() < until) {
  samples.push({ memory: megabytes(gateway.pid, 'VmRSS'), open: await metric('open_calls') });
  await sleep(2000);
}
await clients;
await sleep(KEEP_TASK_MS + 1000);
const counted = (await metric('decision_seconds_count')) - countedBefore;
const tasksLeft = (await new Redis(redis.url).keys('*:task:*')).length;
const peak = megabytes(gateway.pid, 'VmHWM');
const cpuPerEvent = cpuMs(gateway.pid) / (seen.whole * PIECES.length);
await gateway.stop();

const quarter = (index: number): typeof samples =>
  samples.slice((samples.length * index) / 4, (samples.length * (index + 1)) / 4);
const memory = [0, 1, 2, 3].map((index) => median(quarter(index).map((sample) => sample.memory)));
const open = median(samples.map((sample) => sample.open));
const ledger = await ledgerTotals(localDir);
const files = ledgerFiles(join(localDir, 'ledger'), 'gateway').length;
const rows: [string, string | number, string, boolean][] = [
  ['open streams, median', open, `about ${STREAMS}`, open >= STREAMS * 0.95],
  ['faults injected', seen.faults, '≥ 5% of calls', seen.faults >= seen.calls / 20],
  ['calls: whole, marked incomplete, hung up', `${seen.whole}, ${seen.incomplete}, ${seen.hungUp}`, '', true],
  ['calls that ended any other way', seen.other, '0', seen.other === 0],
  [
    'calls in the ledger, in the metrics',
    `${ledger.calls}, ${counted}`,
    `${seen.calls}`,
    ledger.calls === seen.calls && counted === seen.calls,
  ],
  [
    'output tokens of whole answers',
    ledger.wholeOutput,
    `${seen.whole * USAGE.output}`,
    ledger.wholeOutput === seen.whole * USAGE.output,
  ],
  [
    'memory by quarter (peak), MB',
    `${memory.map(Math.round).join(', ')} (${peak.toFixed(0)})`,
    'last ≤ 1.1 × second',
    (memory[3] ?? 0) <= 1.1 * (memory[1] ?? 0),
  ],
  ['memory for an open stream, KB', (((peak - idleMemory) * 1000) / open).toFixed(0), '', true],
  ['ledger bytes for a call', (ledger.bytes / ledger.calls).toFixed(0), '', true],
  ['CPU ms for a paced event, all work included', cpuPerEvent.toFixed(3), '', true],
  [`tasks left in Redis, of ${seen.tasks}`, tasksLeft, '0', tasksLeft === 0],
  ['ledger files (the first began nearly full)', files, '≥ 2', files >= 2],
];
console.log(`| ${MINUTES}-minute soak | measured | target | met |\n|---|---:|---:|---|`);
for (const [name, value, target, met] of rows)
  console.log(`| ${name} | ${value} | ${target} | ${met ? 'yes' : 'NO'} |`);
process.exit(rows.every(([, , , met]) => met) ? 0 : 1);
