import { blamesRequest } from '../routing/faults.js';
import { nextModels } from '../routing/healing.js';
import { Fitter } from './amendments/fitter.js';
import { Attempt } from './attempt.js';
import { type Client, Refused, type Reply, send } from './client.js';
import type { CallPlan } from './plan-call.js';
import { exhausted, type FailedAttempt } from './refusals.js';
import type { ModelRequest } from './request.js';
import type { Services } from './services.js';

/** Asks the models that the call itself would go to, once each. Counting is free, so no budget or breaker hears of it. */
export async function countTokens(
  { settings, attempts, lessons }: Services,
  request: ModelRequest,
  plan: CallPlan,
  client: Client,
): Promise<void> {
  const failures: FailedAttempt[] = [];
  const fitter = new Fitter(lessons, request);
  let refusal: Reply | undefined;
  for (const model of nextModels(plan, [], settings.retries).flat()) {
    do {
      if (client.destroyed) return;
      const headers = { 'x-tiergate-tier': plan.tier, 'x-tiergate-gear': model.gear };
      const changes = fitter.changesFor(model);
      const attempt = new Attempt(
        { request: { ...request, streamed: false }, model, changes, client, headers },
        attempts,
      );
      await attempt.run(settings.timeouts.silentMs);
      const { fault, reply } = attempt;
      const failure = fault && fitter.failureOf(attempt, fault);
      // Another provider may count what this one cannot.
      if (failure?.kind === 'unsupported') refusal = reply;
      else if (reply && (!failure || blamesRequest(failure.kind))) return send(client, reply);
      if (failure) failures.push(failure);
    } while (failures.at(-1)?.amended);
  }
  if (refusal) return send(client, refusal);
  throw new Refused(plan.refusal ?? exhausted(plan.tier, failures, new Map()));
}
