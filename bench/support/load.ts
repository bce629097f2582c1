import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import { freePort } from '../../test/gateway/redis-server.js';
import { CLI, median, scratchFolder } from './commands.js';
import { LAST_WORD } from './instant-provider.js';
import { SMALL, type Workload } from './workloads.js';

// Linux only: it needs wrk, taskset and /proc. The gateway under test has core 1, and everything else core 0.

const TICK_MS = 10;
/** In CPU time, so that a busy machine does not leave the compiler half done. */
const WARM_UP_CPU_MS = 4000;
const START_LIMIT_MS = 30_000;

export interface Contender {
  name: string;
  /** Node's arguments. */
  args(port: number, folder: string): string[];
  headers?: Record<string, string>;
}

export interface Running extends Contender {
  url: string;
  pid: number;
  folder: string;
  /** From the spawn to the first relayed answer. */
  startMs: number;
  stop(): Promise<void>;
}

export interface Rate {
  perSecond: number;
  cpuMs: number;
}

/** With routing, sampled logs, metrics, list prices and the ledger on, as by default. */
export function tiergate(name: string, upstream: string, settings: object = {}): Contender {
  const on = (...models: string[]): object[] => models.map((model) => ({ provider: 'main', model }));
  const models = {
    providers: { main: { wire: 'openai-chat', baseUrl: upstream } },
    gears: { fast: on('gpt-5.6-luna', 'gpt-5.4-mini'), slow: on('gpt-5.6-sol') },
    ...settings,
  };
  return {
    name,
    args(port, folder) {
      writeFileSync(join(folder, 'models.yaml'), JSON.stringify(models));
      return [CLI, 'serve', '--models', 'models.yaml', '--port', String(port)];
    },
  };
}

export async function keepToFirstCore(): Promise<void> {
  await promisify(execFile)('taskset', ['-acp', '0', String(process.pid)]);
}

async function answers(url: string, { headers }: Contender, { body }: Workload): Promise<boolean> {
  const reply = await fetch(url, { method: 'POST', body, headers: { 'content-type': 'application/json', ...headers } });
  return (await reply.text()).includes(LAST_WORD) && reply.ok;
}

export async function start(contender: Contender, isUp = answers): Promise<Running> {
  const [port, folder] = [await freePort(), scratchFolder()];
  const url = `http://127.0.0.1:${port}/v1/chat/completions`;
  const env = { PATH: process.env.PATH, HOME: folder, TMPDIR: folder, NODE_ENV: 'production' };
  const args = ['-c', '1', process.execPath, ...contender.args(port, folder)];
  const began = performance.now();
  const child = spawn('taskset', args, { cwd: folder, env, stdio: 'ignore' });
  const exited = once(child, 'exit');
  process.once('exit', () => child.kill('SIGKILL'));
  while (!(await isUp(url, contender, SMALL).catch(() => false))) {
    if (performance.now() - began > START_LIMIT_MS) throw new Error(`${contender.name} did not start`);
    await sleep(5);
  }
  const stop = async (): Promise<void> => void (child.kill() && (await exited));
  return { ...contender, url, folder, pid: child.pid as number, startMs: performance.now() - began, stop };
}

/** `VmRSS` now, or `VmHWM` at its peak. */
export function megabytes(pid: number, field: 'VmRSS' | 'VmHWM'): number {
  return (
    (Number(new RegExp(`${field}:\\s*(\\d+)`).exec(readFileSync(`/proc/${pid}/status`, 'utf8'))?.[1]) * 1024) / 1e6
  );
}

export function cpuMs(pid: number): number {
  const [user, system] = readFileSync(`/proc/${pid}/stat`, 'utf8').split(' ').slice(13, 15);
  return (Number(user) + Number(system)) * TICK_MS;
}

function luaFor({ headers = {} }: Contender, { body }: Workload): string {
  const [before, after] = body.split('@N@');
  const lines = Object.entries({ 'content-type': 'application/json', ...headers }).map(
    ([name, value]) => `wrk.headers["${name}"] = [==[${value}]==]`,
  );
  const varying = `n = ${Date.now()} request = function() n = n + 1 return wrk.format(nil, nil, nil, wrk.body .. n .. [==[${after}]==]) end`;
  return ['wrk.method = "POST"', `wrk.body = [==[${before}]==]`, ...lines, after ? varying : ''].join('\n');
}

async function load(running: Running, workload: Workload, seconds: number, connections: number): Promise<Rate> {
  const script = join(running.folder, 'load.lua');
  writeFileSync(script, luaFor(running, workload));
  const before = cpuMs(running.pid);
  const args = ['-t1', `-c${connections}`, `-d${seconds}s`, '--timeout', '10s', '-s', script, running.url];
  const { stdout } = await promisify(execFile)('wrk', args);
  if (/Non-2xx|Socket errors/.test(stdout)) throw new Error(`${running.name} failed under load:\n${stdout}`);
  const requests = Number(/(\d+) requests in/.exec(stdout)?.[1]);
  return {
    perSecond: Number(/Requests\/sec:\s*([\d.]+)/.exec(stdout)?.[1]),
    cpuMs: (cpuMs(running.pid) - before) / requests,
  };
}

/** Checks each reply, warms up, and takes the median of three runs, with the contenders taking turns. */
export async function race(all: readonly Running[], workload: Workload, connections: number): Promise<Rate[]> {
  const runs = all.map((): Rate[] => []);
  for (const running of all) {
    if (!(await answers(running.url, running, workload))) throw new Error(`${running.name} gave a wrong answer`);
    const warmAt = cpuMs(running.pid) + WARM_UP_CPU_MS;
    while (cpuMs(running.pid) < warmAt) await load(running, workload, 1, connections);
  }
  for (let round = 0; round < 3; round++) {
    for (const [index, running] of all.entries()) runs[index]?.push(await load(running, workload, 2, connections));
  }
  return runs.map((rates) => ({
    perSecond: median(rates.map(({ perSecond }) => perSecond)),
    cpuMs: median(rates.map((rate) => rate.cpuMs)),
  }));
}

export function shown({ perSecond, cpuMs: cpu }: Rate): string {
  return `${perSecond.toFixed(0)} (${cpu.toFixed(2)})`;
}
