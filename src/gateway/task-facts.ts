import { switchPays } from '../routing/switching.js';
import type { CallFacts, RoutedTask } from '../routing/task.js';
import { tokensOfValue } from '../routing/tokens.js';
import { GEARS, recordOf } from '../tiers.js';
import type { Model } from './fleet.js';
import type { GuardTask } from './guard-sessions.js';
import type { ModelRequest } from './request.js';
import type { Services } from './services.js';

/** The task that a call belongs to, and what the call brings to it. */
export interface TaskFacts {
  task: string;
  facts: CallFacts;
  /** The models that answered the conversation's task before this one, whose caches are warm. */
  inherited?: RoutedTask['sticky'];
  /** The guard keeps the tier's budget, as it can ask a person. */
  isGuarded: boolean;
}

/** With no guard to say where a task ends, a conversation is one task, and its most demanding turn decides. */
async function unguardedFacts({ tasks, demands }: Services, request: ModelRequest): Promise<TaskFacts> {
  const demand = await demands.of(request.turns);
  return { task: await tasks.idOf(request), facts: { demand, ...request.facts }, isGuarded: false };
}

/**
 * The guard's tier stands. The latest turn may still raise it to T3, so that a guard which has stopped hearing the
 * session cannot keep risky work on a fast model.
 */
async function guardedFacts(
  services: Services,
  request: ModelRequest,
  models: readonly Model[],
  guarded: GuardTask,
): Promise<TaskFacts> {
  const { id: task, tier, lowered, watch } = guarded;
  const isLead = !request.facts.side;
  const latest = await services.demands.of(request.turns.slice(-1));
  const demand = { ...latest, tier: isLead && latest.tier === 'T3' ? latest.tier : tier };
  const facts: CallFacts = { demand, loweredTo: lowered ? tier : undefined, ...request.facts };
  const follows =
    isLead && !request.incoming.countsTokens && (await services.tasks.follow(request.conversationId, task));
  if (!follows) return { task, facts, isGuarded: !watch };
  const { previous, idleMs } = follows;
  facts.slowIsCheaper = previous.gear === 'slow' && !goingDownPays(services, request, models, previous, idleMs);
  return { task, facts, inherited: previous.sticky, isGuarded: !watch };
}

function goingDownPays(
  { prices }: Services,
  { body }: ModelRequest,
  models: readonly Model[],
  { sticky }: RoutedTask,
  idleMs: number,
): boolean {
  const names = recordOf(GEARS, (gear) => {
    const inGear = models.filter((model) => model.gear === gear);
    return (inGear.find(({ id }) => id === sticky[gear]) ?? inGear[0])?.name ?? gear;
  });
  const contextTokens = tokensOfValue(body.parseWhole());
  return switchPays({ from: 'slow', to: 'fast', models: names, contextTokens, idleMs, at: Date.now() }, prices);
}

export function readTaskFacts(services: Services, request: ModelRequest, models: readonly Model[]): Promise<TaskFacts> {
  const guarded = services.guardSessions.taskOf(request);
  return guarded ? guardedFacts(services, request, models, guarded) : unguardedFacts(services, request);
}
