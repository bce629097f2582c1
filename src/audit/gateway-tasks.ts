import type { CallEntry } from '../gateway/ledger-entries.js';
import { spendOf } from '../routing/spend.js';
import { higherTier, type Tier } from '../tiers.js';
import { emptyRun, type Run } from './run.js';
import { addSpending, type RunSpending } from './spending.js';

const MOST_APART = 5000;

interface Tally extends RunSpending {
  tier: Tier;
  lastActiveAt: number;
}

function merge(tallies: Map<string, Tally>, id: string, more: Tally): void {
  const tally = tallies.get(id);
  if (!tally) {
    tallies.set(id, more);
    return;
  }
  tally.tier = higherTier(tally.tier, more.tier);
  tally.lastActiveAt = Math.max(tally.lastActiveAt, more.lastActiveAt);
  addSpending(tally, more);
}

/**
 * The tasks that only the gateway saw. An API client may make a task of every call, so a task that has been idle while
 * `MOST_APART` or more others were active is pooled with the rest of its tier.
 */
export class GatewayTasks {
  private recent = new Map<string, Tally>();
  private idle = new Map<string, Tally>();
  private readonly pools = new Map<string, Tally>();

  add(call: CallEntry): void {
    const { task, tier, at } = call;
    if (this.recent.size >= MOST_APART) {
      for (const tally of this.idle.values()) merge(this.pools, tally.tier, tally);
      [this.idle, this.recent] = [this.recent, new Map()];
    }
    const woken = this.idle.get(task);
    if (woken) {
      this.idle.delete(task);
      this.recent.set(task, woken);
    }
    merge(this.recent, task, { tier, startedAt: at, lastActiveAt: at, spend: spendOf(call) });
  }

  runs(): Run[] {
    const pools = [...this.pools].map(([tier, tally]) => [`(earlier ${tier} tasks)`, tally] as const);
    return [...this.recent, ...this.idle, ...pools].map(([id, tally]) =>
      Object.assign(emptyRun({ id, source: 'gateway', tier: tally.tier, startedAt: tally.startedAt }), tally),
    );
  }
}
