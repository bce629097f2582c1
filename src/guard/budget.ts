import {
  addSpent,
  budgetOf,
  budgetState,
  describeStanding,
  NOTHING_SPENT,
  type Spent,
  WRAP_UP,
} from '../routing/budget.js';
import { requireAnswer } from './approvals.js';
import { grantedTier } from './cells.js';
import type { GuardEvent } from './events.js';
import type { Judgement } from './judgement.js';
import type { TaskUpdate } from './update.js';

/** What one source, such as a transcript, shows that the task has spent. */
export interface MeterReading extends Spent {
  /** The bytes of the file that are counted. */
  offset?: number;
  /** The latest model call, which is counted, but may be written again with a larger count. */
  last?: Spent & { id: string; model: string };
}

export interface Spending {
  /** When the task began, in epoch milliseconds. */
  since: number;
  readings: Record<string, MeterReading>;
  /** What had been spent when a person last said to go on. */
  excused?: Spent;
  /** How far the agent or the person has been told since then. */
  told?: 'near' | 'reached';
}

/** Brings the readings up to date. */
export type SpendMeter = (spending: Spending) => Spending['readings'];

function measure({ task, situation }: TaskUpdate): { spending: Spending; spent: Spent } {
  task.spending ??= { since: situation.now, readings: {} };
  const { spending } = task;
  spending.readings = situation.meter?.(spending) ?? spending.readings;
  return { spending, spent: Object.values(spending.readings).reduce<Spent>(addSpent, NOTHING_SPENT) };
}

function excuse(spending: Spending, spent: Spent): void {
  Object.assign(spending, { excused: spent, told: undefined });
}

function judgeCall(update: TaskUpdate, event: GuardEvent & { call: string }, { effect }: Judgement): Judgement {
  const { spending, spent } = measure(update);
  const tier = grantedTier(update.task);
  const budget = budgetOf(update.situation.policy.levels, tier);
  const state = budgetState(budget, spent, spending.excused);
  // The answer to a spawn carries the member's model, and has no room for a message.
  if (state === 'within' || (state === 'near' && (spending.told || event.kind === 'spawn'))) return { effect };
  const standing = describeStanding(tier, budget, spent);
  spending.told = state;
  if (state === 'near') {
    effect?.();
    update.decision.briefing = [update.decision.briefing, `Tiergate: ${standing} ${WRAP_UP}`].join(' ').trim();
    return {};
  }
  const item = {
    key: `budget ${JSON.stringify(spending.excused)}`,
    text: `${standing} Going on allows as much again.`,
  };
  const objection = requireAnswer(update, { rule: 'budget', items: [item], call: event.call });
  if (!objection) excuse(spending, spent);
  if (objection?.answer !== 'ask') return { objection, effect };
  // A call that the host puts to a person may run at once, so its work counts now.
  effect?.();
  return { objection };
}

/** A new task is measured from now. A person who writes to a task that was stopped at its budget wants it to go on. */
function afterPrompt(update: TaskUpdate, fromPerson: boolean): void {
  const { spending, spent } = measure(update);
  if (fromPerson && spending.told === 'reached') excuse(spending, spent);
}

/** Holds a task to its tier's budget, around `judgeRest`. `run` keeps the budgets of its tasks itself. */
export function judgeBudget(update: TaskUpdate, event: GuardEvent, judgeRest: () => Judgement): Judgement {
  const rest = judgeRest();
  const { meter, gatesRunBy } = update.situation;
  if (!meter || gatesRunBy === 'run' || rest.objection || update.decision.awaitsRequirements) return rest;
  if (event.kind === 'prompt') {
    rest.effect?.();
    return { effect: () => afterPrompt(update, event.from === 'person') };
  }
  if ('call' in event && event.kind !== 'ran') return judgeCall(update, event, rest);
  measure(update);
  return rest;
}
