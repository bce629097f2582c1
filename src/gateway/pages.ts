import { GEARS } from '../tiers.js';
import { jsonReply, Refused, type Reply } from './client.js';
import type { Engine } from './engine.js';
import { withoutVersion } from './wires/index.js';

const MODEL_NAMES = ['auto', ...GEARS];

function notFound(message: string): Refused {
  return new Refused({ status: 404, code: 'not_found', message });
}

/** With the fields of both OpenAI's and Anthropic's listing. */
function describeModel(id: string): object {
  const openai = { object: 'model', created: 0, owned_by: 'tiergate' };
  return { id, ...openai, type: 'model', display_name: `Tiergate ${id}`, created_at: new Date(0).toISOString() };
}

async function taskReply({ services: { tasks } }: Engine, encodedId: string, resumes: boolean): Promise<Reply> {
  const id = new URLSearchParams(`id=${encodedId.replace(/[+&]/g, encodeURIComponent)}`).get('id') ?? '';
  const status = await (resumes ? tasks.resume(id) : tasks.status(id));
  if (!status) throw notFound('Tiergate knows no such task. It may have expired.');
  return jsonReply(status);
}

function textReply(type: string, body: string): Reply {
  const headers = { 'cache-control': 'no-store', 'x-content-type-options': 'nosniff', 'x-frame-options': 'DENY' };
  return { status: 200, headers: { 'content-type': `${type}; charset=utf-8`, ...headers }, body };
}

/** Everything that the gateway serves besides model calls and its health. */
export async function pageReply(
  engine: Engine,
  method: string,
  path: string,
  page?: () => Promise<string>,
): Promise<Reply> {
  const route = `${method === 'HEAD' ? 'GET' : method} ${withoutVersion(path)}`;
  if (route === 'GET /' && page) return textReply('text/html', await page());
  if (route === 'GET /metrics') return textReply('text/plain; version=0.0.4', await engine.metrics());
  if (route === 'GET /models') {
    const [first_id, last_id] = [MODEL_NAMES[0], MODEL_NAMES.at(-1)];
    return jsonReply({ object: 'list', data: MODEL_NAMES.map(describeModel), has_more: false, first_id, last_id });
  }
  const model = MODEL_NAMES.find((name) => route === `GET /models/${name}`);
  if (model) return jsonReply(describeModel(model));
  const [, shown, resumed] = /^GET \/tasks\/([^/]+)$|^POST \/tasks\/([^/]+)\/resume$/.exec(route) ?? [];
  const task = shown ?? resumed;
  if (task) return taskReply(engine, task, task === resumed);
  throw notFound('Tiergate serves POST /v1/chat/completions, /v1/responses and /v1/messages, and GET /v1/models.');
}
