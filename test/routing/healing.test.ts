import fc from 'fast-check';
import { expect, test } from 'vitest';
import { admit, breakerState, CLOSED, recordCall, recordProbe } from '../../src/routing/breaker.js';
import { classifyError, readRetryAfter } from '../../src/routing/faults.js';
import { FirstTokenTimeout } from '../../src/routing/first-token-timeout.js';
import { backoffMs, nextModels } from '../../src/routing/healing.js';
import { NEW_TASK } from '../../src/routing/task.js';
import { permitAttempt, recordFailure } from '../../src/routing/task-failures.js';
import { DEFAULTS } from './settings.js';

const model = (id, gear, provider = 'main') => ({ id, gear, provider });
const MODELS = [
  model('f1', 'fast'),
  model('f2', 'fast'),
  model('f3', 'fast', 'other'),
  model('s1', 'slow'),
  model('s2', 'slow'),
];

/** The attempts of a call whose every attempt fails, with these faults in turn. */
function attempts(route, kinds) {
  const failures = [];
  for (;;) {
    const next = nextModels({ tier: 'T1', gear: 'fast', models: MODELS, ...route }, failures, DEFAULTS.retries)[0]?.[0];
    if (!next) return failures;
    failures.push({ model: next, kind: kinds[failures.length % kinds.length] });
  }
}

test.each([
  [{}, 'server', 'f1 f1 f2 f3 s1 s1 s2'],
  [{}, 'rate-limit', 'f1 f2 f3 f1 s1 s2 s1'],
  [{}, 'format', 'f1 f1 s1 s1'],
  [{}, 'content', 'f1 s1'],
  [{}, 'bad-key', 'f1 f3'],
  [{}, 'overflow', 'f1 s1'],
  [{}, 'rejected', 'f1'],
  [{}, 'unsupported', 'f1 f2 f3 s1 s2'],
  [{ gear: 'slow' }, 'timeout', 's1 s1 s2 f1 f1 f2 f3'],
  [{ gear: 'slow', tier: 'T3' }, 'timeout', 's1 s1 s2'],
])('%j under %s tries %s', (route, kind, order) => {
  expect(
    attempts(route, [kind])
      .map((failure) => failure.model.id)
      .join(' '),
  ).toBe(order);
});

test('under any faults a call keeps to its budget, changes gear at most once, and T3 stays slow', () => {
  const kinds = fc.array(fc.constantFrom('timeout', 'server', 'rate-limit', 'format', 'content', 'quota', 'overflow'), {
    minLength: 1,
  });
  const route = fc.record({
    tier: fc.constantFrom('T1', 'T3'),
    gear: fc.constantFrom('fast', 'slow'),
    models: fc.subarray(MODELS),
  });
  fc.assert(
    fc.property(route, kinds, (each, faults) => {
      const gears = attempts(each, faults).map((failure) => failure.model.gear[0]);
      expect(gears.join('')).toMatch(each.tier === 'T3' ? /^s{0,3}$/ : /^(f{0,4}s{0,3}|s{0,3}f{0,4})$/);
    }),
    { seed: 6, numRuns: 500 },
  );
});

test('backs off 200, 500 and 1000 ms with jitter, but not before another provider', () => {
  const failed = (count) => Array(count).fill({ model: MODELS[0], kind: 'server' });
  expect([1, 2, 3].map((count) => backoffMs(failed(count), MODELS[1], 0.5, DEFAULTS.retries))).toEqual([
    200, 500, 1000,
  ]);
  expect([0, 1].map((random) => backoffMs(failed(1), MODELS[0], random, DEFAULTS.retries))).toEqual([150, 250]);
  expect(backoffMs(failed(1), MODELS[2], 0.5, DEFAULTS.retries)).toBe(0);
});

const after = (results) =>
  [...results].reduce(
    (breaker, result) => recordCall(breaker, result === 'x' ? 'bad' : 'good', 1, DEFAULTS.breaker),
    CLOSED,
  );

test.each([
  ['xxxx.xxxx', 'closed'],
  ['..xxxxx', 'open'],
  ['.x'.repeat(30), 'closed'],
  [`${'.x'.repeat(10)}x`, 'open'],
  [`${'xx.'.repeat(5)}${'.'.repeat(20)}xx`, 'closed'],
])('after %s a breaker is %s', (results, state) => {
  expect(breakerState(after(results), 2)).toBe(state);
});

test('an open breaker lets one probe through after 30 s, and another if that one is lost', () => {
  const ask = (breaker, now) => admit(breaker, true, now, DEFAULTS.breaker);
  expect(ask(after('xxxxx'), 30_000)[1].admitted).toBe(false);
  const [probing, first] = ask(after('xxxxx'), 30_001);
  expect([first, ask(probing, 30_002)[1].admitted]).toEqual([{ admitted: true, probe: true }, false]);
  expect(ask(probing, 60_001)[1].admitted).toBe(true);
  expect(breakerState(recordProbe(probing, 'bad', 31_000, DEFAULTS.breaker), 60_000)).toBe('open');
});

test('a paused task goes on by itself after its pause', () => {
  let task = NEW_TASK;
  for (let count = 0; count < 8; count++) task = recordFailure(task, {}, 0, DEFAULTS.tasks);
  expect(permitAttempt(task, 59_999, DEFAULTS.tasks)[1].state).toBe('paused');
  expect(permitAttempt(task, 60_000, DEFAULTS.tasks)).toMatchObject([{ failures: 0 }, { state: 'granted' }]);
});

test.each([
  [429, { code: 'rate_limit_exceeded' }, 'rate-limit'],
  [429, { code: 'project_spend_limit_exceeded' }, 'quota'],
  [400, { message: 'You have reached your specified API usage limits.' }, 'quota'],
  [402, {}, 'quota'],
  [403, { type: 'permission_error' }, 'unsupported'],
  [403, { message: '用户额度不足' }, 'quota'],
  [400, { message: 'Invalid name "quota"' }, 'rejected'],
  [404, { code: 'model_not_found' }, 'no-access'],
  [200, { code: 429 }, 'rate-limit'],
  [200, { code: '400' }, 'rejected'],
  [403, { message: 'Flagged by moderation' }, 'rejected'],
  [400, { message: "This model's maximum context length is 8192 tokens" }, 'overflow'],
  [400, { message: 'the request exceeds the available context size' }, 'overflow'],
  [403, { message: 'The free quota of the model big is used up' }, 'no-access'],
  [400, { message: 'Invalid name "insufficient balance"' }, 'rejected'],
  [400, { message: '账户余额不足' }, 'quota'],
  [400, { message: 'API key not valid. Please pass a valid API key.' }, 'bad-key'],
  [400, { message: 'Invalid value for max_tokens' }, 'unsupported'],
  [200, { status: 400 }, 'rejected'],
  [200, { code: 'bad', status_code: 422 }, 'rejected'],
  [408, {}, 'timeout'],
  [422, {}, 'rejected'],
  [302, {}, 'server'],
  [503, { type: 'invalid_request_error' }, 'server'],
  [200, { type: 'overloaded_error' }, 'server'],
  [200, { code: 'context_length_exceeded' }, 'overflow'],
  [200, { code: 'invalid_base64_image' }, 'rejected'],
  [200, { code: 'bio_policy' }, 'rejected'],
])('%i with %j is %s', (status, error, kind) => {
  expect(classifyError(status, error)).toBe(kind);
});

test.each([
  ['250', '7', 250],
  [undefined, '1.5', 1500],
  [undefined, 'Thu, 01 Jan 1970 00:00:09 GMT', 9000],
  [undefined, '999999999', 3_600_000],
  [undefined, 'soon', undefined],
  [undefined, undefined, undefined],
])('retry-after-ms %s and retry-after %s mean %s ms', (millis, seconds, wait) => {
  expect(readRetryAfter(millis, seconds, 0)).toBe(wait);
});

test('the wait for a first token follows the P99, up to a limit, and comes down again', () => {
  const timeout = new FirstTokenTimeout();
  for (let call = 0; call < 50; call++) timeout.answered(call === 7 ? 4000 : 100);
  expect(timeout.waitMs(3000)).toBe(6000);
  timeout.timedOut(1e6);
  expect(timeout.waitMs(3000)).toBe(30_000);
  for (let call = 0; call < 200; call++) timeout.answered(100);
  expect(timeout.waitMs(3000)).toBe(3000);
});
