import { spawn } from 'node:child_process';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { inject, onTestFinished } from 'vitest';
import { emptyEnv, scratch } from './cli.js';

export const PI = inject('pi');

/** The text of a Chat Completions message. */
export function textOf({ content }) {
  return typeof content === 'string' ? content : (content ?? []).map((part) => part.text ?? '').join('');
}

function stream(response, model, reply, number) {
  const call = reply.tool && {
    index: 0,
    id: `call_${number}`,
    type: 'function',
    function: { name: reply.tool, arguments: JSON.stringify(reply.args) },
  };
  const chunks = [
    { choices: [{ index: 0, delta: { role: 'assistant', ...(call ? { tool_calls: [call] } : { content: reply }) } }] },
    { choices: [{ index: 0, delta: {}, finish_reason: call ? 'tool_calls' : 'stop' }] },
    { choices: [], usage: { prompt_tokens: 100, completion_tokens: 10, total_tokens: 110 } },
  ];
  response.writeHead(200, { 'content-type': 'text/event-stream' });
  for (const chunk of chunks) response.write(`data: ${JSON.stringify({ id: `reply_${number}`, model, ...chunk })}\n\n`);
  response.end('data: [DONE]\n\n');
}

/**
 * A model on loopback. A reply is text or `{ tool, args }`. `script` is a function of the request's body, or a list
 * of replies in order, or such a list for each model id. A list that has run out replies "Done.".
 */
export async function mockModel(script) {
  const requests = [];
  const next = (body) => (typeof script === 'function' ? script(body) : (script[body.model] ?? script).shift?.());
  const server = createServer(async (request, response) => {
    const body = JSON.parse(Buffer.concat(await request.toArray()).toString());
    stream(response, body.model, (await next(body)) ?? 'Done.', requests.push(body));
  });
  await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
  onTestFinished(() => server.close().closeAllConnections());
  return { requests, baseUrl: `http://127.0.0.1:${server.address().port}/v1` };
}

/** An emptied environment in which Pi knows only `mock/fast`, its default, and `mock/slow`. */
export function piEnv({ baseUrl }) {
  const mock = { baseUrl, api: 'openai-completions', apiKey: 'unused', models: [{ id: 'fast' }, { id: 'slow' }] };
  const home = scratch({
    'agent/models.json': JSON.stringify({ providers: { mock } }),
    'agent/settings.json': JSON.stringify({ defaultProvider: 'mock', defaultModel: 'fast' }),
  });
  return emptyEnv(home, {
    PI_CODING_AGENT_DIR: join(home, 'agent'),
    PI_OFFLINE: '1',
    PI_SKIP_VERSION_CHECK: '1',
    PI_TELEMETRY: '0',
  });
}

/** Starts the real Pi. It does not block, as the mock model answers from this process. */
export function startPi(cwd, args, env) {
  const child = spawn(process.execPath, [PI, ...args], { cwd, env });
  onTestFinished(() => void child.kill());
  return child;
}

export async function runPi(cwd, args, env) {
  const child = startPi(cwd, args, env);
  child.stdin.end();
  const [stdout, stderr, status] = await Promise.all([
    child.stdout.toArray(),
    child.stderr.toArray(),
    new Promise((resolve) => child.on('close', resolve)),
  ]);
  return { status, stdout: stdout.join(''), stderr: stderr.join('') };
}
