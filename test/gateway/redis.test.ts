import { once } from 'node:events';
import { connect, createServer } from 'node:net';
import { pipeline } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import { Redis } from 'ioredis';
import { describe, expect, onTestFinished, test } from 'vitest';
import { gatewayWith, hold, mockProvider, modelsFor, movableClock, serveProcess, T3_TASK } from './harness.js';
import { freePort, HAS_REDIS, startRedis } from './redis-server.js';

const SKIPPED = !HAS_REDIS && process.env.TIERGATE_REQUIRE_ALL !== '1';
if (SKIPPED) console.warn('redis-server is not installed, so the tests of several gateways are skipped.');

const PATIENT = { timeout: 20_000, interval: 10 };
const T3 = { 'x-tiergate-tier': 'T3' };

async function redisServer(port?: number) {
  const redis = await startRedis(port);
  onTestFinished(() => redis.kill());
  return redis;
}

async function threeReplicas(settings = {}, timeoutMs = 5000) {
  const [redis, mock] = [await redisServer(), await mockProvider()];
  const join = () => gatewayWith({ mock, redis: { url: redis.url, timeoutMs }, ...settings });
  return { redis, mock, join, replicas: [await join(), await join(), await join()] };
}

const fromEach = (replicas, times, send) =>
  Promise.all(replicas.flatMap((replica, r) => Array.from({ length: times }, (_, n) => send(replica, `${r}-${n}`))));
const sharingOf = async ({ url }) => (await (await fetch(`${url}/healthz`)).json()).sharing;
const untilAll = (replicas, sharing) =>
  expect.poll(() => Promise.all(replicas.map(sharingOf)), PATIENT).toEqual(replicas.map(() => sharing));

describe.skipIf(SKIPPED)('three replicas on one Redis', () => {
  test("share a task's gear, model and spend", async () => {
    const { mock, replicas } = await threeReplicas({ prices: { big: { input: 1e4, output: 0 } } });
    const [a, b, c] = replicas;
    mock.script('small', { status: 500 }, { status: 500 });
    await a.post('Fix it', { task: 'one' });
    expect((await b.post('continue', { task: 'one' })).model).toBe('backup');
    await c.post('Refactor it', { task: 'one' });
    const replies = await fromEach(replicas, 33, ({ post }) => post('continue', { task: 'one' }));
    expect(new Set(replies.map(({ model }) => model))).toEqual(new Set(['big']));
    await expect.poll(async () => (await (await a.get('/v1/tasks/one')).json()).usd, PATIENT).toBe(100);
  });

  test.each([false, true])("never exceed a provider's limit (Redis dies on the way: %s)", async (dies) => {
    const { redis, mock, replicas } = await threeReplicas({ main: { rateLimit: { requests: 6, perSeconds: 600 } } });
    // Time for each to count the others.
    if (dies) await sleep(1200);
    await fromEach(replicas, 1, ({ post }, id) => post(`Task ${id}`));
    if (dies) await redis.kill();
    await fromEach(replicas, 10, ({ post }, id) => post(`Later ${id}`));
    expect(mock.models().filter((model) => model === 'small')).toHaveLength(6);
  });

  test("never exceed a task's failure budget", async () => {
    const { mock, replicas } = await threeReplicas({ routing: { breaker: { inARow: 99 } } });
    for (const model of ['small', 'backup', 'big']) mock.always(model, { status: 500, delayMs: 10 });
    await replicas[0].post(T3_TASK, { task: 'one' });
    const replies = await fromEach(replicas, 5, ({ post }) => post('continue', { task: 'one' }));
    expect(new Set(replies.map(({ error }) => error.code))).toEqual(new Set(['task_paused']));
    expect(mock.calls).toHaveLength(8);
  });

  test('share a breaker and a rest, and send one probe between them', async () => {
    const { mock, replicas } = await threeReplicas();
    const skip = movableClock();
    const onSmall = () => mock.models().filter((model) => model === 'small').length;
    mock.always('small', { status: 500 });
    // A replica trusts its copy of a breaker for 20 ms.
    for (let task = 0; task < 6; task++) await replicas[task % 3].post(`Task ${task}`).then(() => sleep(25));
    expect(onSmall()).toBe(6);
    skip(30_000);
    const [{ until, release }, before] = [hold(), mock.calls.length];
    mock.always('small', { until });
    const posted = fromEach(replicas, 5, ({ post }, id) => post(`Later ${id}`));
    await expect.poll(() => mock.calls.length, PATIENT).toBe(before + 15);
    release();
    await posted;
    expect(onSmall()).toBe(7);
    mock.script('small', { status: 429, headers: { 'retry-after': '60' } });
    await sleep(100);
    for (const [index, { post }] of replicas.entries()) await post(`Last ${index}`).then(() => sleep(25));
    expect(onSmall()).toBe(8);
  });

  test('let every key expire', async () => {
    const { redis, replicas } = await threeReplicas();
    await replicas[0].post(T3_TASK, { task: 'one' });
    const client = new Redis(redis.url);
    const keys = await client.keys('*');
    const lives = await Promise.all(keys.map((key) => client.pttl(key)));
    client.disconnect();
    expect(keys).toContain('tiergate:v1:task:one');
    expect(Math.min(...lives)).toBeGreaterThan(0);
  });

  test('go on when Redis hangs, and a late joiner still knows the T3 tasks', async () => {
    const { redis, replicas, join } = await threeReplicas({}, 500);
    await untilAll(replicas, 'shared');
    await replicas[0].post('Fix it', { task: 'one', headers: T3 });
    const late = await join();
    await sleep(300);
    redis.child.kill('SIGSTOP');
    expect((await late.post('continue', { task: 'one' })).model).toBe('big');
    await late.post('Fix it', { task: 'two', headers: T3 });
    redis.child.kill('SIGCONT');
    await untilAll([late, ...replicas], 'shared');
    expect((await replicas[1].post('continue', { task: 'two' })).model).toBe('big');
  });

  test("never go past a task's spend with calls that take turns", async () => {
    const prices = Object.fromEntries(['small', 'backup', 'big'].map((model) => [model, { input: 1e4, output: 0 }]));
    const { mock, replicas } = await threeReplicas({ prices, routing: { tasks: { maxUsd: 20 } } });
    for (let call = 0; call < 24; call++) await replicas[call % 3].post('Fix it', { task: 'one' });
    expect(mock.calls).toHaveLength(20);
  });

  test.each(['silent', 'read-only'])('follow a failover that leaves the old connections %s', async (left) => {
    const [old, next, mock] = [await redisServer(), await redisServer(), await mockProvider()];
    let primary = old;
    const address = createServer((socket) => pipeline(socket, connect(primary.port, '127.0.0.1'), socket, () => {}));
    await once(address.listen(0, '127.0.0.1'), 'listening');
    onTestFinished(() => void address.close());
    const redis = { url: `redis://127.0.0.1:${address.address().port}`, timeoutMs: 500 };
    const [a, b] = [await gatewayWith({ mock, redis }), await gatewayWith({ mock, redis })];
    await untilAll([a, b], 'shared');
    primary = next;
    if (left === 'silent') old.child.kill('SIGSTOP');
    else {
      const client = new Redis(old.url);
      await client.replicaof('127.0.0.1', next.port);
      client.disconnect();
    }
    const client = new Redis(next.url);
    await expect.poll(() => client.zcard('tiergate:v1:replicas'), PATIENT).toBe(2);
    await a.post('Fix it', { task: 'one', headers: T3 });
    await expect.poll(async () => (await client.client('LIST')).match(/cmd=xread/g)?.length, PATIENT).toBe(2);
    client.disconnect();
    expect((await b.post('continue', { task: 'one' })).model).toBe('big');
  });

  test('tell each other what changed while Redis was away', async () => {
    const { redis, replicas } = await threeReplicas({ prices: { big: { input: 1e4, output: 0 } } });
    await redis.kill();
    await untilAll(replicas, 'cut-off');
    for (const { post } of replicas.slice(1)) await post('Refactor it', { task: 'one' });
    await redisServer(redis.port);
    const status = async () => (await replicas[0].get('/v1/tasks/one')).json();
    await expect.poll(status, PATIENT).toMatchObject({ gear: 'slow', usd: 2 });
  });

  test('start without Redis, and join it when it comes', async () => {
    const port = await freePort();
    const replica = await gatewayWith({ redis: { urlEnv: 'URL' }, env: { URL: `redis://127.0.0.1:${port}` } });
    expect([(await replica.post()).status, await sharingOf(replica)]).toEqual([200, 'cut-off']);
    await redisServer(port);
    await untilAll([replica], 'shared');
  });

  test('outlive a replica and then Redis under load, say so, rejoin, and keep T3 slow', async () => {
    const [redis, mock] = [await redisServer(), await mockProvider({ record: false })];
    const models = modelsFor(mock, { redis: { url: redis.url } });
    const [doomed, ...others] = await Promise.all([1, 2, 3].map(() => serveProcess(models)));
    await untilAll([doomed, ...others], 'shared');
    await others[0].post('Fix it', { task: 'risky' });
    // Only the doomed replica is told the tier, and the others never touch the tasks "unseen" and "risky" until Redis is gone.
    for (const task of ['busy', 'unseen', 'risky']) await doomed.post('Fix it', { task, headers: T3 });

    let running = true;
    const seen = new Set();
    const load = fromEach(others, 2, async ({ post }, id) => {
      for (let call = 0; running; call++) {
        seen.add(`light ${(await post('Fix it', { task: `${id}-${call % 20}` })).model}`);
        seen.add(`T3 ${(await post('continue', { task: 'busy', stream: true })).model}`);
      }
    });
    await sleep(300);
    doomed.child.kill('SIGKILL');
    await sleep(300);
    await redis.kill();
    await untilAll(others, 'cut-off');
    for (const task of ['unseen', 'risky']) expect((await others[0].post('continue', { task })).model).toBe('big');
    await others[0].post('Fix it', { task: 'raised meanwhile', headers: T3 });
    await redisServer(redis.port);
    await untilAll(others, 'shared');
    expect((await others[1].post('continue', { task: 'raised meanwhile' })).model).toBe('big');
    running = false;
    await load;
    expect([...seen].sort()).toEqual(['T3 big', 'light small']);
    for (const { log } of others) expect(log()).toMatch(/Redis does not answer.*sharing state through Redis/s);
  });
});
