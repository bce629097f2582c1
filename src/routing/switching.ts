import type { Gear } from '../tiers.js';
import type { Price } from './models.schema.js';
import { priceCall } from './pricing.js';
import { NO_USAGE, type Usage } from './usage.js';

/** Providers drop a cached prompt after about five minutes without use. */
const CACHE_LIFE_MS = 5 * 60_000;
/** The mean turn below T3 in recorded sessions. */
const LIGHT_TURN = { calls: 14, output: 3000 };
/** In the same sessions, one in three that left T3 work came back to it. */
const CHANCE_OF_RETURN = 1 / 3;

export interface GearSwitch {
  from: Gear;
  to: Gear;
  /** The model behind each gear. */
  models: Record<Gear, string>;
  /** The size of the conversation so far, which the new model must read afresh. */
  contextTokens: number;
  /** The time since the conversation's last call. */
  idleMs: number;
  /** Epoch milliseconds. List prices change with the date. */
  at: number;
}

/**
 * Whether a conversation should change gear at the start of a task. Going up is for safety, so it is never weighed.
 * Going down must save more on the next turn than it costs to fill the fast model's prompt cache, and perhaps the slow
 * model's again later. Where a price is unknown there is nothing to weigh, and the switch is made.
 */
export function switchPays(change: GearSwitch, prices: Readonly<Record<string, Price>>): boolean {
  const { from, to, models, contextTokens, idleMs, at } = change;
  if (from === to || to === 'slow') return from !== to;
  const cost = (gear: Gear, usage: Partial<Usage>): number => {
    const { usd, unpricedCalls } = priceCall({ model: models[gear], at, usage: { ...NO_USAGE, ...usage } }, prices);
    return unpricedCalls > 0 ? Number.NaN : usd;
  };
  const output = LIGHT_TURN.output / LIGHT_TURN.calls;
  const warmCall = (gear: Gear): number => cost(gear, { cacheRead: contextTokens, output });
  const refill = (gear: Gear): number => cost(gear, { cacheWrite: contextTokens, output }) - warmCall(gear);
  const staying = LIGHT_TURN.calls * warmCall('slow') + (idleMs > CACHE_LIFE_MS ? refill('slow') : 0);
  const switching = LIGHT_TURN.calls * warmCall('fast') + refill('fast') + CHANCE_OF_RETURN * refill('slow');
  return Number.isNaN(staying + switching) || switching < staying;
}
