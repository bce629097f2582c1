import { sum } from '../statistics.js';
import type { Gear, Tier } from '../tiers.js';
import { NOTHING_SPENT, type Spent } from './budget.js';
import { type Demand, higherOf, type TaskType } from './demand.js';
import { chooseGear, type GearChoice } from './gear.js';
import type { RoutingSettings } from './models.schema.js';

export interface RoutedTask {
  tier?: Tier;
  gear: Gear;
  /** The model that last answered in each gear. */
  sticky: Partial<Record<Gear, string>>;
  usesTools: boolean;
  failedFastAttempts: number;
  /** Since the last success. */
  failures: number;
  /** Those among them that came after a first token. */
  lateFailures: number;
  /** Transient faults, by model, since the last success. */
  failedOn: Record<string, number>;
  /** When the claim of each attempt in flight lapses. Only a task that has failures keeps claims. */
  claims: number[];
  pausedUntil: number;
  /** US dollars by replica, so that two copies of a task merge with nothing counted twice. */
  spend: Record<string, number>;
  /** The same for tokens, counted as a tier's budget counts them. */
  tokens?: Record<string, number>;
  /** The present stretch of work, which has the tier's whole budget. */
  stretch?: Stretch;
}

/** The work since a person last said to go on. */
interface Stretch {
  /** A checksum of the prompt that began it. */
  prompt?: number;
  /** The size of its latest request. */
  bytes?: number;
  /** What the task had spent before it. */
  excused?: Spent;
  /** The agent has been told to wrap up. */
  warned?: boolean;
}

/** Every key is there, as adding one to a copy is slow and takes more memory. */
export const NEW_TASK: RoutedTask = {
  tier: undefined,
  gear: 'fast',
  sticky: {},
  usesTools: false,
  failedFastAttempts: 0,
  failures: 0,
  lateFailures: 0,
  failedOn: {},
  claims: [],
  pausedUntil: 0,
  spend: {},
  tokens: {},
  stretch: undefined,
};

/** What one call brings to its task. */
export interface CallFacts {
  demand: Demand;
  asked?: Gear;
  statedTier?: Tier;
  statedType?: TaskType;
  failedFastAttempts?: number;
  /** The tier to which a person lowered the task, which nothing but the client's own header raises. */
  loweredTo?: Tier;
  slowIsCheaper?: boolean;
  /** A title, or a member's call: it neither follows the task's gear nor changes it. */
  side?: boolean;
  usesTools: boolean;
}

export interface Routed extends GearChoice {
  tier: Tier;
  side: boolean;
}

export interface RoutingRules {
  tierGears: Record<Tier, Gear>;
  settings: RoutingSettings;
}

/** The gear only rises, and so does the tier unless a person lowers it. */
export function routeCall(
  task: RoutedTask,
  call: CallFacts,
  slowCalls: number,
  { tierGears, settings }: RoutingRules,
): [RoutedTask, Routed] {
  const { demand, asked, statedType } = call;
  const side = call.side || (asked === 'fast' && task.usesTools && !call.usesTools);
  const tier = higherOf(call.loweredTo ?? higherOf(demand.tier, task.tier) ?? 'T1', call.statedTier) as Tier;
  const history = side ? NEW_TASK : task;
  const failedFastAttempts = Math.max(history.failedFastAttempts, call.failedFastAttempts ?? 0);
  const choice = chooseGear(
    {
      tier,
      tierGear: tierGears[tier],
      demand,
      asked,
      statedType,
      taskGear: history.gear,
      slowIsCheaper: call.slowIsCheaper,
      failedFastAttempts,
      slowCalls,
    },
    settings.choice,
  );
  const routed = { tier, side, ...choice };
  if (side) return [task, routed];
  return [{ ...task, tier, gear: choice.gear, usesTools: task.usesTools || call.usesTools }, routed];
}

export function spentBy({ spend, tokens = {} }: RoutedTask): Spent {
  if (spend === NEW_TASK.spend) return NOTHING_SPENT;
  return { tokens: sum(Object.values(tokens)), usd: sum(Object.values(spend)) };
}

export function chargeTask(task: RoutedTask, replica: string, { tokens, usd }: Spent): RoutedTask {
  if (tokens + usd === 0) return task;
  const plus = (amounts: Record<string, number> = {}, more = 0): Record<string, number> => ({
    ...amounts,
    [replica]: (amounts[replica] ?? 0) + more,
  });
  return { ...task, spend: plus(task.spend, usd), tokens: plus(task.tokens, tokens) };
}

function higherByReplica(a: Record<string, number> = {}, b: Record<string, number> = {}): Record<string, number> {
  const higher = { ...b };
  for (const [replica, amount] of Object.entries(a)) higher[replica] = Math.max(amount, b[replica] ?? 0);
  return higher;
}

/** Joins two copies of a task that grew apart. What only rises takes the higher; the rest follows `newer`. */
export function mergeTasks(older: RoutedTask, newer: RoutedTask): RoutedTask {
  return {
    ...newer,
    tier: higherOf(older.tier, newer.tier),
    gear: older.gear === 'slow' ? older.gear : newer.gear,
    spend: higherByReplica(older.spend, newer.spend),
    tokens: higherByReplica(older.tokens, newer.tokens),
  };
}
