import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { syncBuiltinESMExports } from 'node:module';
import { join } from 'node:path';
import timers from 'node:timers/promises';
import Anthropic from '@anthropic-ai/sdk';
import OpenAI from 'openai';
import { onTestFinished, vi } from 'vitest';
import { startGateway } from '../../src/gateway/server.js';
import { readLedger } from '../../src/storage/ledger.js';
import { CLI, emptyEnv, scratch } from '../support/cli.js';
import { startMockProvider } from './mock-provider.js';

export const WIRES = ['openai-chat', 'openai-responses', 'anthropic'];
export const KEY = 'sk-test-0123456789';
export const T3_TASK = '部署到生产环境';
export const PATHS = { 'openai-chat': 'chat/completions', 'openai-responses': 'responses', anthropic: 'messages' };

/** Returns a function that moves this process's clocks forward. They keep running, and no timer fires early. */
export function movableClock() {
  let offset = 0;
  for (const clock of [Date, performance]) {
    const now = clock.now.bind(clock);
    const spy = vi.spyOn(clock, 'now').mockImplementation(() => now() + offset);
    onTestFinished(() => spy.mockRestore());
  }
  return (ms: number) => {
    offset += ms;
  };
}

const TURNS_TO_A_TICK = 5;
const TICK_MS = 10;

/**
 * Fakes this process's clocks and timers for the rest of the test, and moves them on as the event loop turns. A wait
 * then takes next to no time, and a busy machine cannot make a limit pass. Every party must run in this process.
 */
export function skipWaits() {
  const sleep = vi
    .spyOn(timers, 'setTimeout')
    .mockImplementation((ms, value) => new Promise((resolve) => setTimeout(resolve, ms, value)));
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout', 'Date', 'performance'] });
  syncBuiltinESMExports();
  // The gateway takes a time of 0 to mean "never".
  vi.advanceTimersByTime(TICK_MS);
  let running = true;
  const ticking = (async () => {
    for (let turn = 1; running; turn++) {
      if (turn % TURNS_TO_A_TICK === 0) vi.advanceTimersByTime(TICK_MS);
      await timers.setImmediate();
    }
  })();
  onTestFinished(async () => {
    running = false;
    await ticking;
    vi.useRealTimers();
    sleep.mockRestore();
    syncBuiltinESMExports();
  });
}

/** For a reply that the mock holds back until `release` is called. */
export function hold() {
  let release: () => void;
  const until = new Promise<void>((resolve) => {
    release = resolve;
  });
  return { until, release };
}

export async function mockProvider(options = {}) {
  const mock = await startMockProvider(options);
  onTestFinished(() => mock.close());
  return mock;
}

/** `small` and `big` are on provider `main`, and `backup` on `spare`. Waits are cut short, to keep the tests quick. */
export function modelsFor(mock, { wire = 'openai-chat', main = {}, routing = {}, ...rest } = {}) {
  const provider = { wire, baseUrl: mock.url, apiKeyEnv: 'MAIN_KEY' };
  return {
    providers: { main: { ...provider, ...main }, spare: provider },
    gears: {
      fast: [
        { provider: 'main', model: 'small' },
        { provider: 'spare', model: 'backup' },
      ],
      slow: [{ provider: 'main', model: 'big' }],
    },
    routing: { ...routing, retries: { backoffMs: [1], ...routing.retries } },
    ...rest,
  };
}

export function bodyFor(wire, text, fields = {}) {
  const turns = [text].flat().flatMap((content) => [
    { role: 'assistant', content: 'Done.' },
    { role: 'user', content },
  ]);
  const key = wire === 'openai-responses' ? 'input' : 'messages';
  return { model: 'auto', [key]: turns.slice(1), ...(wire === 'anthropic' && { max_tokens: 100 }), ...fields };
}

/** Posts a call with no SDK. `text` is the user's turn, or a list of turns. */
function poster(url, wire = 'openai-chat') {
  return async (text = 'Fix the typo', { task, headers, body, signal, ...fields } = {}) => {
    const response = await fetch(`${url}/v1/${PATHS[wire]}`, {
      method: 'POST',
      headers: { ...(task && { 'x-tiergate-task': task }), ...headers },
      body: body ?? JSON.stringify(bodyFor(wire, text, fields)),
      signal,
    });
    const raw = await response.text();
    const own = (name) => response.headers.get(`x-tiergate-${name}`);
    return {
      status: response.status,
      headers: response.headers,
      raw,
      tier: own('tier'),
      gear: own('gear'),
      model: own('model'),
      get error() {
        return JSON.parse(raw).error;
      },
    };
  };
}

export async function ledgerIn(folder) {
  const entries = [];
  for await (const batch of readLedger(join(folder, '.tiergate/state/local'), 'gateway')) entries.push(...batch);
  return entries;
}

/** A gateway in this process, with a scratch project and an environment that holds only the mock's key. */
export async function gatewayWith({ mock: given, env, host, page, scorer, files, ...settings } = {}) {
  const mock = given ?? (await mockProvider());
  const cwd = scratch(files);
  const logs = [];
  const log = { write: (line) => logs.push(JSON.parse(line)) };
  const models = modelsFor(mock, settings);
  const gateway = await startGateway({ cwd, models, port: 0, host, page, scorer, log, env: { MAIN_KEY: KEY, ...env } });
  let closing: Promise<void> | undefined;
  const close = () => (closing ??= gateway.close());
  onTestFinished(() => {
    if (!given) mock.close();
    return close();
  });
  const { url } = gateway;
  return {
    mock,
    url,
    cwd,
    logs,
    close,
    post: poster(url, settings.wire),
    ask: asker(url, settings.wire),
    get: (path, init) => fetch(url + path, init),
    /** Closes the gateway, and returns the calls in its ledger. */
    calls: () => close().then(async () => (await ledgerIn(cwd)).filter(({ kind }) => kind === 'call')),
  };
}

/** The built `tiergate serve`, as a process of its own. */
export async function serveProcess(models, env = {}) {
  const cwd = scratch(models && { 'models.yaml': typeof models === 'string' ? models : JSON.stringify(models) });
  const child = spawn(process.execPath, [CLI, 'serve', '--port', '0', ...(models ? ['--models', 'models.yaml'] : [])], {
    cwd,
    env: emptyEnv(cwd, { MAIN_KEY: KEY, ...env }),
  });
  onTestFinished(() => void child.kill('SIGKILL'));
  let log = '';
  child.stderr.on('data', (chunk) => (log += chunk));
  const exited = once(child, 'exit');
  const [line] = await Promise.race([once(child.stdout, 'data'), exited.then(() => Promise.reject(new Error(log)))]);
  const [url] = /http:\S+/.exec(String(line));
  return { url, cwd, child, exited, log: () => log, post: poster(url) };
}

const SCHEMA_FIELDS = {
  'openai-chat': (schema) => ({ response_format: { type: 'json_schema', json_schema: { name: 'out', schema } } }),
  'openai-responses': (schema) => ({ text: { format: { type: 'json_schema', name: 'out', schema } } }),
  anthropic: (schema) => ({ output_config: { format: { type: 'json_schema', schema } } }),
};

/** Asks through the wire's official SDK, and returns the text and the tool calls that it made of the reply. */
export function asker(url, wire = 'openai-chat', clientOptions = {}) {
  const options = { apiKey: 'unused', maxRetries: 0, ...clientOptions };
  const openai = new OpenAI({ ...options, baseURL: `${url}/v1`, organization: null, project: null });
  const anthropic = new Anthropic({ ...options, baseURL: url, authToken: null });
  const ways = {
    async 'openai-chat'(body, stream) {
      const { completions } = openai.chat;
      const { choices } = await (stream ? completions.stream(body).finalChatCompletion() : completions.create(body));
      const { content, tool_calls: calls = [] } = choices[0].message;
      return { text: content ?? '', tools: calls.map((call) => JSON.parse(call.function.arguments)) };
    },
    async 'openai-responses'(body, stream) {
      const { output } = await (stream ? openai.responses.stream(body).finalResponse() : openai.responses.create(body));
      const calls = output.filter(({ type }) => type === 'function_call');
      return { text: output[0].content?.[0].text ?? '', tools: calls.map((call) => JSON.parse(call.arguments)) };
    },
    async anthropic(body, stream) {
      const { messages } = anthropic;
      const { content } = await (stream ? messages.stream(body).finalMessage() : messages.create(body));
      return { text: content[0].text ?? '', tools: content.flatMap(({ input }) => input ?? []) };
    },
  };
  const ask = (text = 'Fix the typo', { stream = false, schema, ...fields } = {}) =>
    ways[wire](bodyFor(wire, text, { ...fields, ...(schema && SCHEMA_FIELDS[wire](schema)) }), stream);
  return Object.assign(ask, { openai, anthropic });
}
