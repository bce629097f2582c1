import { startRedis } from '../test/gateway/redis-server.js';
import { startInstantProvider } from './support/instant-provider.js';
import { cpuMs, keepToFirstCore, type Rate, type Running, race, shown, start, tiergate } from './support/load.js';
import { NEW_TASKS, SMALL, STREAM } from './support/workloads.js';

const CASES = [
  [SMALL, 4],
  [SMALL, 64],
  [NEW_TASKS, 4],
  [NEW_TASKS, 64],
  [STREAM, 4],
] as const;

async function callsServed({ url }: Running): Promise<number> {
  const metrics = await (await fetch(new URL('/metrics', url))).text();
  if (!metrics.includes('tiergate_redis_cut_off 0')) throw new Error('the gateway lost Redis');
  return Number(/tiergate_decision_seconds_count (\d+)/.exec(metrics)?.[1]);
}

await keepToFirstCore();
const [{ url }, redis] = await Promise.all([startInstantProvider(), startRedis()]);
process.once('exit', () => redis.child.kill());
const alone = await start(tiergate('in process', url));
const sharing = await start(tiergate('with Redis', url, { redis: { url: redis.url } }));

console.log(
  '| requests/s (CPU ms each) | connections | in process | with Redis | share | target | Redis CPU ms each |',
);
console.log('|---|---:|---:|---:|---:|---:|---:|');
for (const [workload, connections] of CASES) {
  const [callsBefore, cpuBefore] = [await callsServed(sharing), cpuMs(redis.child.pid)];
  const [without, withRedis] = (await race([alone, sharing], workload, connections)) as [Rate, Rate];
  const redisMs = (cpuMs(redis.child.pid) - cpuBefore) / ((await callsServed(sharing)) - callsBefore);
  const share = `${((100 * withRedis.perSecond) / without.perSecond).toFixed(0)}%`;
  const cells = [workload.name, connections, shown(without), shown(withRedis), share, '≥ 60%', redisMs.toFixed(3)];
  console.log(`| ${cells.join(' | ')} |`);
}
await Promise.all([alone.stop(), sharing.stop()]);
process.exit();
