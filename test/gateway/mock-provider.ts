import { once } from 'node:events';
import { createServer } from 'node:http';
import { buffer } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { MOCK_WIRES } from './mock-wires.js';

export const USAGE = { input: 10, output: 5, cacheRead: 90 };

/** What the mock does with one call. With nothing set, it answers "Answer from MODEL." */
export interface Behaviour {
  /** A list is streamed piece by piece, and a string word by word. */
  text?: string | string[];
  /** `arguments` is JSON text, and may be broken. */
  toolCall?: { name: string; arguments: string };
  /** The answer ends at the token limit. */
  cut?: boolean;
  logprob?: number;
  usage?: typeof USAGE;
  /** An HTTP error, with `error` in the wire's envelope. */
  status?: number;
  error?: object;
  headers?: Record<string, string>;
  /** Sent as the body, in place of an answer. A list is written piece by piece. */
  raw?: string | (string | Buffer)[];
  delayMs?: number;
  /** Nothing is sent before this resolves. */
  until?: Promise<void>;
  /** Between the content events of a stream. */
  paceMs?: number;
  /** Fails after `after` content events (default 0). `hang` and `reset` with no `after` send no headers either. */
  fail?: 'hang' | 'reset' | 'close' | 'error-event';
  after?: number;
}

function wireAt(path) {
  if (path.includes('/chat/completions')) return 'openai-chat';
  return path.includes('/responses') ? 'openai-responses' : 'anthropic';
}

function answerOf(
  { model },
  { toolCall, cut, logprob, usage = USAGE, text = toolCall ? [] : `Answer from ${model}.` },
) {
  return { model, pieces: Array.isArray(text) ? text : text.split(/(?<= )/), toolCall, cut, logprob, usage };
}

async function writeAll(response, pieces, paceMs) {
  for (const piece of pieces) {
    if (response.destroyed) return;
    if (!response.write(piece)) await new Promise((resolve) => response.write('', resolve));
    if (paceMs) await sleep(paceMs);
  }
}

async function stream(call, behaviour, response) {
  const wire = MOCK_WIRES[call.wire];
  const { fail, after = 0, paceMs, error = { type: 'overloaded_error', message: 'Overloaded' } } = behaviour;
  const { lead, content, tail } = wire.stream(answerOf(call, behaviour), call.body);
  response.write(lead.join(''));
  await writeAll(response, fail ? content.slice(0, after) : content, paceMs);
  if (fail === 'reset') response.write(': \n\n', () => response.destroy());
  else if (fail === 'error-event') response.end(wire.errorEvent(error));
  else if (fail !== 'hang') response.end(fail ? '' : tail.join(''));
}

async function perform(call, behaviour, response) {
  const { status = 200, headers, raw, delayMs, fail, after, error = { message: `Mock error ${status}` } } = behaviour;
  const wire = MOCK_WIRES[call.wire];
  const streams = call.body.stream && status === 200;
  await behaviour.until;
  if (delayMs) await sleep(delayMs);
  if (fail && !(streams && (after !== undefined || fail === 'close' || fail === 'error-event'))) {
    return fail === 'hang' ? undefined : response.destroy();
  }
  response.writeHead(status, { 'content-type': streams ? 'text/event-stream' : 'application/json', ...headers });
  if (raw !== undefined) return writeAll(response, [raw].flat(), behaviour.paceMs).then(() => response.end());
  if (status !== 200) return response.end(JSON.stringify(wire.error(error)));
  if (call.url.includes('/count_tokens')) return response.end('{"input_tokens":42}');
  return streams
    ? stream(call, behaviour, response)
    : response.end(JSON.stringify(wire.whole(answerOf(call, behaviour))));
}

/**
 * A provider on loopback that speaks all three wires under `url`. A call gets the next behaviour that `script` queued
 * for its model, else the one set by `always`, else what `decide(call)` returns.
 */
export async function startMockProvider({ decide = (_call): Behaviour | undefined => undefined, record = true } = {}) {
  const calls = [];
  const scripts = new Map();
  const standing = new Map();
  const server = createServer(async (request, response) => {
    const raw = await buffer(request).then(String, () => '{}');
    const { url, headers } = request;
    const body = JSON.parse(raw);
    const call = { wire: wireAt(url), model: body.model, url, headers, body, raw, at: Date.now(), response };
    if (record) calls.push(call);
    await perform(call, scripts.get(call.model)?.shift() ?? standing.get(call.model) ?? decide(call) ?? {}, response);
  });
  await once(server.listen({ host: '127.0.0.1', port: 0, backlog: 4096 }), 'listening');
  return {
    url: `http://127.0.0.1:${server.address().port}/v1`,
    calls,
    /** The model of each call so far. */
    models: () => calls.map((call) => call.model),
    script: (model, ...behaviours: Behaviour[]) => scripts.set(model, behaviours),
    always: (model, behaviour?: Behaviour) => standing.set(model, behaviour),
    close() {
      server.close();
      server.closeAllConnections();
    },
  };
}
