import { request } from 'node:http';
import { expect, test } from 'vitest';
import { scratch, tiergate } from '../support/cli.js';
import { bodyFor, gatewayWith, KEY, ledgerIn, mockProvider, modelsFor, serveProcess } from './harness.js';

const TOKEN = 'gateway-token-123';

/** `fetch` will not set Host. */
function statusWith(url, headers) {
  return new Promise((resolve) => {
    const done = (response) => resolve(response.resume().statusCode);
    request(`${url}/v1/chat/completions`, { method: 'POST', headers }, done).end('{"messages":[]}');
  });
}

test('a web page cannot spend the keys', async () => {
  const { mock, url, get } = await gatewayWith();
  for (const origin of ['https://page.example', 'null', 'http://127.0.0.1:1']) {
    expect(await statusWith(url, { origin })).toBe(403);
  }
  expect(await statusWith(url, { host: 'page.example', origin: 'http://page.example' })).toBe(403);
  expect(await statusWith(url, { host: '127.0.0.1.page.example' })).toBe(403);
  expect(mock.calls).toEqual([]);
  mock.script('small', { headers: { 'access-control-allow-origin': '*' } });
  const response = await get('/v1/chat/completions', { method: 'POST', body: '{}' });
  expect([response.status, response.headers.get('access-control-allow-origin')]).toEqual([200, null]);
});

test('any address but loopback needs a token', () => {
  const { status, stderr } = tiergate(scratch(), ['serve', '--host', '0.0.0.0', '--port', '0']);
  expect([status, stderr]).toEqual([2, expect.stringContaining('Set TIERGATE_TOKEN')]);
});

test('a token guards all but /healthz, and a browser can give it', async () => {
  const page = async ({ models }) => `<p>${JSON.stringify(models)}`;
  const { url, get } = await gatewayWith({ env: { TIERGATE_TOKEN: TOKEN }, page });
  expect(await statusWith(url, { authorization: 'Bearer wrong' })).toBe(401);
  expect(await statusWith(url, { authorization: `Bearer ${TOKEN}`, host: 'gateway.internal' })).toBe(200);
  expect(await statusWith(url, { 'x-api-key': TOKEN })).toBe(200);
  expect([(await get('/metrics')).status, (await get('/healthz')).status]).toEqual([401, 200]);
  expect((await get('/')).headers.get('www-authenticate')).toMatch(/^Basic/);
  const shown = await get('/', { headers: { authorization: `Basic ${btoa(`anyone:${TOKEN}`)}` } });
  expect(await shown.text()).toContain('"main/small":{"breaker":"closed"');
});

test("forwardAuth sends the client's credentials, never the token, and one bad login stops nobody else", async () => {
  const main = { apiKeyEnv: undefined, forwardAuth: true };
  const { mock, post } = await gatewayWith({ main, env: { TIERGATE_TOKEN: TOKEN } });
  const headers = { authorization: 'Bearer my-login', 'x-api-key': TOKEN };
  mock.script('small', { status: 401 });
  expect([(await post('Hi', { headers })).status, (await post('Hi', { headers })).model]).toEqual([401, 'small']);
  expect(mock.calls[0].headers.authorization).toBe('Bearer my-login');
  expect(JSON.stringify(mock.calls[0].headers)).not.toContain(TOKEN);
});

test('no key, address or prompt is in an error, the log or the ledger', async () => {
  const { mock, post, logs, calls } = await gatewayWith();
  const error = { message: `Something about ${KEY} and "purple plan"` };
  mock.script('small', { status: 400, error }, { fail: 'error-event', after: 1, error }, { status: 401, error });
  mock.always('backup', { status: 500, error });
  const replies = [await post('purple plan'), await post('purple plan', { stream: true }), await post('purple plan')];
  for (const { raw } of replies) expect(raw).toContain('[key]');
  expect(replies[2].error.message).toContain('the key in MAIN_KEY was refused');
  expect(replies.map(({ raw }) => raw).join()).not.toMatch(new RegExp(`${KEY}|127.0.0.1`));
  expect(JSON.stringify([await calls(), logs])).not.toMatch(new RegExp(`${KEY}|purple`));
});

test('the log holds every troubled call, and the sampled share of the rest', async () => {
  const { mock, post, logs, close } = await gatewayWith({ gateway: { logShare: 0 } });
  await post('One');
  mock.script('small', { status: 500 });
  const { headers } = await post('Two');
  await close();
  const number = expect.any(Number);
  const fields = { taskType: 'change', score: 0, gear: 'fast', decisionMs: number, modelMs: number };
  const faults = [{ model: 'main/small', fault: 'server' }];
  expect(logs).toMatchObject([{ id: headers.get('x-tiergate-request'), ...fields, faults }]);
});

test('requests and answers are limited in size', async () => {
  const { mock, url, post } = await gatewayWith({ gateway: { maxBodyMiB: 1 } });
  const large = 'x'.repeat(2 << 20);
  expect(await post(large)).toMatchObject({ status: 413, error: { code: 'request_too_large' } });
  const unsized = { method: 'POST', body: new Blob([large]).stream(), duplex: 'half' };
  expect((await fetch(`${url}/v1/messages`, unsized)).status).toBe(413);
  mock.always('small', { raw: large });
  for (const stream of [false, true]) expect((await post(`Hi ${stream}`, { stream })).model).toBe('backup');
});

test('serve starts from the smallest models file, and SIGTERM lets an open stream finish', async () => {
  const mock = await mockProvider();
  const { child, cwd, exited, post, url } = await serveProcess(`\uFEFFproviders:\r
  main: { wire: openai-chat, baseUrl: "${mock.url}", apiKeyEnv: MAIN_KEY }\r
gears:\r
  fast: [{ provider: main, model: small }, { provider: main, model: small-backup }]\r
  slow: [{ provider: main, model: big }]\r\n`);
  expect(await (await fetch(`${url}/healthz`)).json()).toEqual({ status: 'ok', sharing: 'local' });
  mock.script('small', { paceMs: 60 });
  const streaming = post('Hi', { stream: true });
  await expect.poll(() => mock.calls.length, { interval: 5 }).toBe(1);
  child.kill('SIGTERM');
  expect((await streaming).raw).toContain('[DONE]');
  expect(await exited).toEqual([0, null]);
  expect(await ledgerIn(cwd)).toMatchObject([{ outcome: 'ok' }]);
});

test('calls that outlast the drain end in errors that invite a retry', async () => {
  const { mock, url, close, post } = await gatewayWith({ routing: { timeouts: { drainMs: 50 } } });
  mock.always('small', { text: ['Whole. Cut'], fail: 'hang', after: 1 });
  const unstreamed = post();
  await expect.poll(() => mock.calls.length).toBe(1);
  const body = JSON.stringify(bodyFor('openai-chat', 'Hi', { stream: true }));
  const response = await fetch(`${url}/v1/chat/completions`, { method: 'POST', body });
  const [text, reply] = await Promise.all([response.text(), unstreamed, close()]);
  expect(text).toMatch(/shutting down.*"incomplete":true,"partial":"Whole\."\}\}\n\n$/);
  expect([reply.status, reply.error.code, reply.headers.get('x-should-retry')]).toEqual([503, 'shutting_down', null]);
});

test.each([`${KEY}\n${KEY}`, `“${KEY}”`])('a key that was pasted badly is refused at the start: %j', async (key) => {
  await expect(gatewayWith({ env: { MAIN_KEY: key } })).rejects.toThrow(/MAIN_KEY holds a line break or a character/);
});

test('a provider without its key is left out, with a note', async () => {
  const mock = await mockProvider();
  const { post, log } = await serveProcess(modelsFor(mock), { MAIN_KEY: '' });
  expect(await post()).toMatchObject({ status: 400, error: { message: expect.stringContaining('Set MAIN_KEY') } });
  expect(log()).toContain('provider main is left out, because MAIN_KEY is not set');
});

test.each([
  ['{ wire: openai-chat, baseUrl: "http://127.0.0.1:1" }', 'mian', /models.yaml:4:\d+: .*"mian"\n.*"main"/],
  ['{ wire: openai, baseUrl: "http://127.0.0.1:1" }', 'main', /models.yaml:2:\d+: .*wire cannot be "openai"/],
  ['{ wire: anthropic, baseUrl: "127.0.0.1:1" }', 'main', /models.yaml:2:\d+: .*not an http/],
  [`{ wire: anthropic, baseUrl: "http://127.0.0.1:1", apiKeyEnv: ${KEY} }`, 'main', /not a variable name/],
])('a bad models file is refused with its line: %s', (provider, name, message) => {
  const gear = `[{ provider: ${name}, model: m }]`;
  const cwd = scratch({ 'models.yaml': `providers:\n  main: ${provider}\ngears:\n  fast: ${gear}\n  slow: ${gear}\n` });
  const { status, stderr } = tiergate(cwd, ['serve', '--models', 'models.yaml', '--port', '0']);
  expect([status, stderr]).toEqual([2, expect.stringMatching(message)]);
  expect(stderr).not.toContain(KEY);
});
