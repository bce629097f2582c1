import type { TaskType } from '../routing/demand.js';
import type { Route } from '../routing/healing.js';
import { type Permit, permitAttempt, type Routed, routeCall } from '../routing/task.js';
import { tokensOfValue } from '../routing/tokens.js';
import type { Model } from './fleet.js';
import { noProvider, tooLong } from './refusals.js';
import type { ModelRequest } from './request.js';
import type { Services } from './services.js';
import type { Refusal } from './wires/wire.js';

/** Where a call is to go, and why. */
export interface CallPlan extends Routed, Route<Model> {
  task: string;
  account: string;
  type: TaskType;
  /** For the first attempt. */
  permit: Permit;
  /** Set when no model may take the request. */
  refusal?: Refusal;
}

function fitting(request: ModelRequest, models: readonly Model[]): readonly Model[] {
  const fits = (tokens: number): Model[] => models.filter(({ window = Number.POSITIVE_INFINITY }) => tokens <= window);
  // The rough count errs on the high side, so the careful one is needed only when it shuts a model out.
  return fits(request.roughTokens).length === models.length ? models : fits(tokensOfValue(request.body.parseWhole()));
}

/** If every model has refused such a request before, they are asked again, so that the client sees a real error. */
function withoutRefusers({ lessons }: Services, request: ModelRequest, models: readonly Model[]): readonly Model[] {
  const willing = models.filter((model) => !lessons.isRefusedBy(model, request));
  return willing.length > 0 ? willing : models;
}

/** `models` are those that speak the request's wire. Counting tokens changes nothing about the task. */
export async function planCall(services: Services, request: ModelRequest, models: readonly Model[]): Promise<CallPlan> {
  const { tasks, settings, load, fleet } = services;
  const { countsTokens } = request.incoming;
  const demand = await services.demands.of(request.turns);
  const facts = { demand, ...request.facts };
  const task = await tasks.idOf(request);
  const { routed, permit, sticky } = await tasks.update(task, (before) => {
    const [raised, routed] = routeCall(before, facts, load.slowCalls, services);
    const [after, permit] = permitAttempt(raised, Date.now(), settings.tasks);
    return [countsTokens ? before : after, { routed, permit, sticky: after.sticky }];
  });

  const allowed = routed.tier === 'T3' ? models.filter(({ gear }) => gear === 'slow') : models;
  const rank = (model: Model): number => (model === request.preferred ? 0 : sticky[model.gear] === model.id ? 1 : 2);
  const ranked = (countsTokens ? allowed : withoutRefusers(services, request, fitting(request, allowed))).toSorted(
    (a, b) => rank(a) - rank(b),
  );
  const plan: CallPlan = {
    task,
    account: request.account,
    type: facts.statedType ?? demand.type,
    permit,
    models: ranked,
    ...routed,
  };
  if (allowed.length === 0) {
    plan.refusal = noProvider(request.wire, fleet, 'slow model, which a T3 task needs,');
  } else if (ranked.length === 0) {
    plan.refusal = tooLong(
      tokensOfValue(request.body.parseWhole()),
      Math.max(...allowed.map(({ window = 0 }) => window)),
    );
  } else if (plan.gear === 'fast' && !ranked.some(({ gear }) => gear === 'fast')) {
    Object.assign(plan, { gear: 'slow', rule: 'window', reason: 'no fast model can take the request' });
  }
  return plan;
}
