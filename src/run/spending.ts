import { randomUUID } from 'node:crypto';
import { usd } from '../format.js';
import type { Actor } from '../guard/events.js';
import { modelFor } from '../planning/members.js';
import { InputError } from '../problems.js';
import type { Action } from '../recovery/actions.js';
import { budgetOf, budgetState, describeStanding, spentOf, WRAP_UP } from '../routing/budget.js';
import { type AgentCallEntry, type Spend, spendOf } from '../routing/spend.js';
import { NO_USAGE } from '../routing/usage.js';
import { appendLedger } from '../storage/ledger.js';
import type { Gear } from '../tiers.js';
import { type AgentReply, callAgent } from './agent.js';
import { Interruption } from './interruption.js';
import type { ActiveRun, Job } from './job.js';
import type { Worktree } from './worktree.js';

export interface AgentRequest extends Pick<Action, 'cost' | 'model' | 'command'> {
  /** Such as `attempt`, `reflect` or `review`. The agent finds it in TIERGATE_STEP. */
  step: string;
  prompt: string;
  gear: Gear;
  role?: string;
  /** USD: what is left under the task's cap. */
  allowance?: number;
}

/** Sums of decimal prices are not exact. */
export const ROUNDING = 1e-12;

export function declaredCost(
  { settings }: ActiveRun,
  { cost, gear }: Pick<AgentRequest, 'cost' | 'gear'>,
): number | undefined {
  return cost ?? settings.costs[gear];
}

export function actorOf({ step, role }: Pick<AgentRequest, 'step' | 'role'>): Actor {
  return { id: `run:${step}`, role };
}

export function unknownCost(): InputError {
  return new InputError({
    cause: 'the agent ran at no known cost, so no budget, cap or limit can be kept',
    remedy:
      'Add its model to "prices" in models.yaml, or "costs: { fast: USD, slow: USD }" to orchestration/recovery.yaml.',
  });
}

function limitReached({ spent, limit = 0 }: ActiveRun): Interruption {
  return new Interruption(
    'paused',
    `${usd(spent)} is spent, and the limit of ${usd(limit)} allows no more. Raise --limit.`,
  );
}

/** The ledger hears at once, so that `runs` also shows what a task spent before it was paused or killed. */
function charge({ run, journal, guard }: Job, step: string, model: string, spend: Spend): void {
  run.spent += spend.usd;
  journal.charge(spentOf(spend));
  const entry: AgentCallEntry = {
    at: Date.now(),
    id: randomUUID(),
    task: guard.taskId ?? journal.id,
    step,
    model,
    usage: spend.usage,
    usd: spend.unpricedCalls > 0 ? undefined : spend.usd,
  };
  appendLedger(run.workspace.localDir, 'run', [entry]);
}

/** The prompt, with a warning if the task is near its budget. At the budget the task waits, with its finished steps kept. */
function withinBudget({ run, journal, guard }: Job, prompt: string): string {
  const tier = guard.budgetTier;
  if (!tier) return prompt;
  const budget = budgetOf(run.policy.levels, tier);
  const state = budgetState(budget, journal.spent, journal.excused);
  if (state === 'within') return prompt;
  const standing = describeStanding(tier, budget, journal.spent);
  if (state === 'near') return `${prompt}\n\n${standing} ${WRAP_UP}`;
  journal.excuseSpending();
  throw new Interruption('waiting', `${standing} Resuming allows as much again.`);
}

/** Every model call goes through here: it keeps the run's limit, and records each cost as soon as it is known. */
export async function askAgent(job: Job, request: AgentRequest, worktree: Worktree): Promise<AgentReply> {
  const { run, guard, note } = job;
  const { step, gear, command, allowance = Number.POSITIVE_INFINITY } = request;
  const declared = declaredCost(run, request);
  const left = (run.limit ?? Number.POSITIVE_INFINITY) - run.spent;
  if (left < ROUNDING || left + ROUNDING < (declared ?? 0)) throw limitReached(run);
  if (run.unpriced && declared === undefined && Number.isFinite(Math.min(left, allowance))) throw unknownCost();
  const prompt = withinBudget(job, request.prompt);
  const agent = command ? { command } : run.agent;
  const model = request.model ?? modelFor(run.policy.models, gear, agent.preset);
  note(`${step} on ${gear} (${model})`);
  const reply = await callAgent({
    ...{ agent, prompt, model, gear },
    cwd: worktree.cwd,
    env: { ...worktree.env, ...guard.admit(actorOf(request)), TIERGATE_STEP: step },
    timeoutSeconds: run.settings.timeouts.agent,
    prices: run.policy.models.prices,
    allowance: Math.min(left, allowance),
    onSpend: (spend) => charge(job, step, model, spend),
  });
  run.calledAgent = true;
  await guard.waitIfHeld();
  if (reply.end === 'unavailable') throw new Interruption('paused', `${model} is out of reach: ${reply.text}`);
  if (reply.end === 'out-of-money' && left <= allowance) throw limitReached(run);
  if (reply.cost !== undefined) return reply;
  if (declared !== undefined) charge(job, step, model, spendOf({ usage: NO_USAGE, usd: declared }));
  else if (reply.end !== 'crashed') run.unpriced = true;
  return { ...reply, cost: declared };
}
