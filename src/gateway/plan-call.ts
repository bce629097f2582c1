import { aside } from '../aside.js';
import type { TaskType } from '../routing/demand.js';
import type { Route } from '../routing/healing.js';
import { type Routed, type RoutedTask, routeCall, spentBy } from '../routing/task.js';
import { checkBudget } from '../routing/task-budget.js';
import { type Permit, permitAttempt } from '../routing/task-failures.js';
import { tokensOfValue } from '../routing/tokens.js';
import type { Model } from './fleet.js';
import { noProvider, tooLong } from './refusals.js';
import type { ModelRequest } from './request.js';
import type { Services } from './services.js';
import { readTaskFacts, type TaskFacts } from './task-facts.js';
import type { Refusal } from './wires/wire.js';

/** Where a call is to go, and why. */
export interface CallPlan extends Routed, Route<Model> {
  task: string;
  account: string;
  type: TaskType;
  /** For the first attempt. */
  permit: Permit;
  /** Added to the conversation, to tell an agent that it is near its budget. */
  instruction?: string;
  /** Set when no model may take the request. */
  refusal?: Refusal;
}

const WRAP_UP = aside(
  'Tiergate: this task is near its budget. Finish the step that you are on, then tell the user what is done and what is left.',
);

type CallAdmission = Pick<CallPlan, 'permit' | 'instruction'> & Pick<RoutedTask, 'sticky'> & { routed: Routed };

/** One step on the task's state: its tier and gear, its budget, and a place for the first attempt. */
function admitCall(
  services: Services,
  request: ModelRequest,
  found: TaskFacts,
  before: RoutedTask,
): [RoutedTask, CallAdmission] {
  const { facts, inherited, isGuarded } = found;
  const known = inherited ? { ...before, sticky: { ...inherited, ...before.sticky } } : before;
  const [raised, routed] = routeCall(known, facts, services.load.slowCalls, services);
  const { sticky } = raised;
  const { namedTask, purpose } = request.origin;
  const byPrompt = !namedTask;
  const budgetCall = {
    prompt: byPrompt && !routed.side && request.turns.length > 0 ? request.prompt : undefined,
    bytes: request.isNamed || request.conversation.followsAnswer ? undefined : request.incoming.body.length,
    canBeWarned: !routed.side && facts.usesTools,
  };
  // A host may have to compact before it can send the prompt that lets the task go on.
  const isHostsOwn = purpose === 'side' || purpose === 'compaction' || request.incoming.subpath !== undefined;
  const [checked, budget] =
    isGuarded || isHostsOwn ? [raised] : checkBudget(raised, budgetCall, services.budgets[routed.tier]);
  if (budget === 'reached') {
    return [
      checked,
      { routed, sticky, permit: { state: 'over-budget', tier: routed.tier, spent: spentBy(checked), byPrompt } },
    ];
  }
  const [after, permit] = permitAttempt(checked, Date.now(), services.settings.tasks);
  return [after, { routed, sticky, permit, instruction: budget === 'near' ? WRAP_UP : undefined }];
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
  const { tasks, fleet } = services;
  const { countsTokens } = request.incoming;
  const found = await readTaskFacts(services, request, models);
  const { task, facts } = found;
  const { routed, permit, sticky, instruction } = await tasks.update(task, (before) => {
    const [after, admission] = admitCall(services, request, found, before);
    return [countsTokens ? before : after, admission];
  });

  const allowed = routed.tier === 'T3' ? models.filter(({ gear }) => gear === 'slow') : models;
  const rank = (model: Model): number => (model === request.preferred ? 0 : sticky[model.gear] === model.id ? 1 : 2);
  const ranked = (countsTokens ? allowed : withoutRefusers(services, request, fitting(request, allowed))).toSorted(
    (a, b) => rank(a) - rank(b),
  );
  const plan: CallPlan = {
    task,
    account: request.account,
    type: facts.statedType ?? facts.demand.type,
    instruction,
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
