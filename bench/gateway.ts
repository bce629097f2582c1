import { fileURLToPath } from 'node:url';
import { portkey } from './peers/portkey.js';
import { median } from './support/commands.js';
import { startInstantProvider } from './support/instant-provider.js';
import {
  type Contender,
  keepToFirstCore,
  megabytes,
  type Rate,
  type Running,
  race,
  shown,
  start,
  tiergate,
} from './support/load.js';
import { LARGE, NEW_TASKS, SMALL, STREAM } from './support/workloads.js';

const CONNECTIONS = 4;
const TARGETS = new Map([
  [SMALL, 8],
  [NEW_TASKS, 6],
  [LARGE, 4],
  [STREAM, 6],
]);

async function medianStartMs(contender: Contender): Promise<number> {
  const times: number[] = [];
  for (let round = 0; round < 3; round++) {
    const running = await start(contender);
    times.push(running.startMs);
    await running.stop();
  }
  return median(times);
}

process.setMaxListeners(100);
await keepToFirstCore();
const { url } = await startInstantProvider();
const bareProxy = fileURLToPath(new URL('peers/bare-proxy.mjs', import.meta.url));
const contenders: Contender[] = [
  tiergate('Tiergate', url),
  portkey(url),
  { name: 'bare proxy', args: (port) => [bareProxy, String(port), url] },
];
const all: Running[] = [];
const starts: string[] = [];
for (const contender of contenders) starts.push((await medianStartMs(contender)).toFixed(0));
for (const contender of contenders) all.push(await start(contender));

const names = contenders.map(({ name }) => name).join(' | ');
console.log(`| requests/s (CPU ms each) | ${names} | × Portkey | target |\n|---|---:|---:|---:|---:|---:|`);
for (const [workload, target] of TARGETS) {
  const rates = await race(all, workload, CONNECTIONS);
  const [own, peer] = rates as [Rate, Rate];
  const ratio = (own.perSecond / peer.perSecond).toFixed(1);
  console.log(`| ${workload.name} | ${rates.map(shown).join(' | ')} | ${ratio} | ≥ ${target} |`);
}
console.log(`| start, ms | ${starts.join(' | ')} | | < 500 |`);
console.log(`| peak memory, MB | ${all.map(({ pid }) => megabytes(pid, 'VmHWM').toFixed(0)).join(' | ')} | | < 150 |`);
await Promise.all(all.map(({ stop }) => stop()));
process.exit();
