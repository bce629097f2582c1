import type { Gear, Tier } from '../tiers.js';
import type { Spent } from './budget.js';
import type { RoutingSettings } from './models.schema.js';
import { NEW_TASK, type RoutedTask, spentBy } from './task.js';

type Settings = RoutingSettings['tasks'];

/** A claim on the failure budget lapses, in case the gateway that made it died. */
const CLAIM_MS = 30_000;

export type Permit =
  | { state: 'granted'; claim?: number; failedOn?: RoutedTask['failedOn'] }
  | { state: 'wait' }
  | { state: 'paused'; until: number }
  | { state: 'spent'; usd: number }
  | { state: 'over-budget'; tier: Tier; spent: Spent; byPrompt: boolean };

export function resume(task: RoutedTask): RoutedTask {
  const { failedOn, claims } = NEW_TASK;
  return { ...task, failures: 0, lateFailures: 0, failedOn, claims, pausedUntil: 0 };
}

export function isSpent(task: RoutedTask, { maxUsd }: Settings): boolean {
  return maxUsd !== undefined && spentBy(task).usd >= maxUsd;
}

/**
 * One outage fails every call that is open, so parallel attempts may use only half of a task's budget. The other half
 * is spent an attempt at a time, on finding a model that works.
 */
function roomInFirstHalf({ failures }: RoutedTask, settings: Settings): number {
  return settings.failures / 2 - failures;
}

/** While a task is failing, each attempt first claims a place in its budget, so that parallel calls cannot overdraw it. */
export function permitAttempt(task: RoutedTask, now: number, settings: Settings): [RoutedTask, Permit] {
  if (isSpent(task, settings)) return [task, { state: 'spent', usd: spentBy(task).usd }];
  if (now < task.pausedUntil) return [task, { state: 'paused', until: task.pausedUntil }];
  if (task.pausedUntil > 0) return [resume(task), { state: 'granted' }];
  if (task.failures === 0) return [task, { state: 'granted' }];
  const claims = task.claims.filter((lapses) => lapses > now);
  const room = roomInFirstHalf(task, settings);
  if (claims.length >= Math.max(1, room / 2)) return [task, { state: 'wait' }];
  const claim = now + CLAIM_MS;
  return [
    { ...task, claims: [...claims, claim] },
    { state: 'granted', claim, failedOn: room > 0 ? undefined : task.failedOn },
  ];
}

export function releaseClaim(task: RoutedTask, claim: number | undefined): RoutedTask {
  const at = claim === undefined ? -1 : task.claims.indexOf(claim);
  return at < 0 ? task : { ...task, claims: task.claims.toSpliced(at, 1) };
}

export interface TaskFailure {
  /** The attempt began while the task was healthy. */
  unclaimed?: boolean;
  /** The model, after a transient fault. */
  unreachable?: string;
  /** After the first token. */
  late?: boolean;
  /** The fast model's own failure, as against a fault of its provider. */
  poorFastAnswer?: boolean;
}

export function recordFailure(task: RoutedTask, failure: TaskFailure, now: number, settings: Settings): RoutedTask {
  const { unclaimed, unreachable, late } = failure;
  const charge = unclaimed && task.claims.length >= roomInFirstHalf(task, settings) ? 0 : 1;
  const failures = task.failures + charge;
  const { failedOn } = task;
  return {
    ...task,
    failures,
    lateFailures: task.lateFailures + (late ? charge : 0),
    failedOn: unreachable ? { ...failedOn, [unreachable]: (failedOn[unreachable] ?? 0) + 1 } : failedOn,
    failedFastAttempts: task.failedFastAttempts + (failure.poorFastAnswer ? 1 : 0),
    pausedUntil: task.pausedUntil || (failures >= settings.failures ? now + settings.pauseMs : 0),
  };
}

/** A first token heals the failures to get one. A task of long parallel streams cannot wait for their ends to show it. */
export function recordFirstToken(task: RoutedTask): RoutedTask {
  return { ...task, failures: task.lateFailures, failedOn: task.lateFailures > 0 ? task.failedOn : {} };
}

export function recordSuccess(task: RoutedTask, { id, gear }: { id: string; gear: Gear }): RoutedTask {
  const isSettled = task.sticky[gear] === id && (gear === 'fast' || task.gear === 'slow');
  if (isSettled && task.failures + task.claims.length + task.pausedUntil === 0) return task;
  return { ...resume(task), gear: gear === 'slow' ? gear : task.gear, sticky: { ...task.sticky, [gear]: id } };
}
