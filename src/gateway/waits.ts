import type { FaultKind } from '../routing/faults.js';
import type { RoutingSettings } from '../routing/models.schema.js';
import { Attempt, type AttemptPlan } from './attempt.js';
import type { Bill } from './bill.js';
import type { Model } from './fleet.js';
import { JsonBody } from './json-body.js';
import type { ModelRequest } from './request.js';
import type { Services } from './services.js';

type Timeouts = RoutingSettings['timeouts'];

function isQuick(model: Model, { conversation }: ModelRequest): boolean {
  return model.gear === 'fast' && !conversation.thinksSilently;
}

function leastWaitMs(model: Model, request: ModelRequest, timeouts: Timeouts): number {
  return isQuick(model, request) ? timeouts.fastFirstTokenMs : timeouts.slowFirstTokenMs;
}

/** Runs an attempt within the time that its model deserves, and learns from how long it took. */
export async function runInTime(attempt: Attempt, request: ModelRequest, timeouts: Timeouts): Promise<void> {
  if (!request.streamed) return attempt.run(timeouts.unstreamedMs);
  const { model } = attempt;
  const waitMs = model.firstTokenTimeout.waitMs(leastWaitMs(model, request, timeouts));
  const readingMs = (request.roughTokens / 1000) * timeouts.perThousandTokensMs;
  await attempt.run(waitMs + readingMs);
  if (request.conversation.thinksSilently) return;
  if (attempt.firstTokenMs !== undefined)
    model.firstTokenTimeout.answered(Math.max(0, attempt.firstTokenMs - readingMs));
  else if (attempt.fault?.kind === 'timeout') model.firstTokenTimeout.timedOut(waitMs);
}

/**
 * Sends the model the smallest request, as a stream if the call is one, and gives up when `over` resolves. The result
 * is `skipped` when the provider's rate limit has no room, or there is no outcome by then.
 */
export async function ping(
  services: Services,
  plan: AttemptPlan,
  bill: Bill,
  over: Promise<void>,
): Promise<FaultKind | 'answered' | 'skipped'> {
  const { model, request: original } = plan;
  const throttled = await services.throttles.get(model.provider)?.takeNow();
  if (throttled) return 'skipped';
  const request = {
    ...original,
    // A stream that has a check is held back, so none of it reaches the client.
    incoming: { ...original.incoming, subpath: undefined, check: () => true },
    body: new JsonBody(Buffer.from(JSON.stringify({ ...original.wire.ping, stream: original.streamed || undefined }))),
  };
  const attempt = new Attempt({ request, model, changes: {}, client: plan.client, headers: {} }, services.attempts);
  const waitMs = model.firstTokenTimeout.waitMs(leastWaitMs(model, request, services.settings.timeouts));
  await Promise.race([over, attempt.run(waitMs)]);
  const result = attempt.fault?.kind ?? (attempt.answer?.ending ? 'answered' : 'skipped');
  attempt.cancel();
  bill.add(attempt, request);
  return result;
}

/**
 * An unstreamed answer has no first token to wait for: a long one looks just like a dead model. So after a silence the
 * model is pinged. Resolves to true if that too goes unanswered before `running` is over.
 */
export async function looksDead(
  services: Services,
  plan: AttemptPlan,
  bill: Bill,
  running: Promise<void>,
): Promise<boolean> {
  const { model, request } = plan;
  const { silentMs, slowFirstTokenMs } = services.settings.timeouts;
  const since = performance.now();
  const silent = await new Promise((resolve, reject) => {
    const timer = setTimeout(resolve, isQuick(model, request) ? silentMs : slowFirstTokenMs, true);
    running.then(() => resolve(clearTimeout(timer)), reject);
  });
  if (!silent || model.lastHeardAt >= since) return false;
  // Any reply is a sign of life, even a refusal.
  const result = await ping(services, plan, bill, running);
  return result === 'timeout' || result === 'connection';
}
