import { blamesRequest } from '../routing/faults.js';
import { nextModels } from '../routing/healing.js';
import { Attempt } from './attempt.js';
import { type Client, Refused, send } from './client.js';
import type { CallPlan } from './plan-call.js';
import { exhausted, type FailedAttempt } from './refusals.js';
import type { ModelRequest } from './request.js';
import type { Services } from './services.js';

/** Asks the models that the call itself would go to, once each. Counting is free, so no budget or breaker hears of it. */
export async function countTokens(
  { settings, attempts }: Services,
  request: ModelRequest,
  plan: CallPlan,
  client: Client,
): Promise<void> {
  const failures: FailedAttempt[] = [];
  for (const model of nextModels(plan, [], settings.retries).flat()) {
    if (client.destroyed) return;
    const headers = { 'x-tiergate-tier': plan.tier, 'x-tiergate-gear': model.gear };
    const attempt = new Attempt({ request: { ...request, streamed: false }, model, client, headers }, attempts);
    await attempt.run(settings.timeouts.silentMs);
    const { fault, reply } = attempt;
    if (reply && (!fault || blamesRequest(fault.kind))) return send(client, reply);
    if (fault) failures.push({ ...fault, model });
  }
  throw new Refused(plan.refusal ?? exhausted(plan.tier, failures, new Map()));
}
