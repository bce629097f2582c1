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
  const waitMs = model.patience.waitMs(leastWaitMs(model, request, timeouts));
  const readingMs = (request.roughTokens / 1000) * timeouts.perThousandTokensMs;
  await attempt.run(waitMs + readingMs);
  if (request.conversation.thinksSilently) return;
  if (attempt.firstTokenMs !== undefined) model.patience.answered(Math.max(0, attempt.firstTokenMs - readingMs));
  else if (attempt.fault?.kind === 'timeout') model.patience.timedOut(waitMs);
}

/** Whether the model fails to answer the smallest request in time. Any reply is a sign of life, even a refusal. */
async function ignoresPing(services: Services, plan: AttemptPlan, bill: Bill, over: Promise<void>): Promise<boolean> {
  const { model, request: original } = plan;
  const throttled = await services.throttles.get(model.provider)?.takeNow();
  if (throttled) return false;
  const request = { ...original, body: new JsonBody(Buffer.from(JSON.stringify(original.wire.ping))) };
  const ping = new Attempt({ ...plan, request, instruction: undefined }, services.attempts);
  const waitMs = model.patience.waitMs(leastWaitMs(model, request, services.settings.timeouts));
  await Promise.race([over, ping.run(waitMs)]);
  const kind = ping.fault?.kind;
  ping.cancel();
  bill.add(ping, request);
  return kind === 'timeout' || kind === 'connection';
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
  return Boolean(silent) && model.lastHeardAt < since && ignoresPing(services, plan, bill, running);
}
