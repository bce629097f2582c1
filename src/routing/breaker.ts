import type { RoutingSettings } from './models.schema.js';

type Settings = RoutingSettings['breaker'];

export type BreakerState = 'closed' | 'open' | 'half-open';

/** One model's health. Times are epoch milliseconds, and 0 means "not set". */
export interface Breaker {
  /** The latest results, oldest first: `x` is a failure. A healthy model's record stops changing, so it is cheap to share. */
  recent: string;
  openUntil: number;
  /** A probe is out. The claim lapses, in case the gateway that sent it died. */
  probeUntil: number;
  /** The provider asked for a rest, or refused the key. */
  restUntil: number;
  restCause?: RestCause;
}

export type RestCause = 'rate-limit' | 'quota' | 'bad-key' | 'no-access';

export type Admission =
  { admitted: true; probe: boolean } | { admitted: false; cause: RestCause | 'breaker'; until: number };

export const CLOSED: Breaker = { recent: '', openUntil: 0, probeUntil: 0, restUntil: 0 };

export function breakerState({ openUntil }: Breaker, now: number): BreakerState {
  if (openUntil === 0) return 'closed';
  return now < openUntil ? 'open' : 'half-open';
}

export function admit(breaker: Breaker, mayProbe: boolean, now: number, { openMs }: Settings): [Breaker, Admission] {
  const { openUntil, probeUntil, restUntil, restCause = 'breaker' } = breaker;
  if (now < restUntil) return [breaker, { admitted: false, cause: restCause, until: restUntil }];
  if (openUntil === 0) return [breaker, { admitted: true, probe: false }];
  if (now < openUntil || now < probeUntil || !mayProbe) {
    return [breaker, { admitted: false, cause: 'breaker', until: Math.max(openUntil, now) }];
  }
  return [
    { ...breaker, probeUntil: now + openMs },
    { admitted: true, probe: true },
  ];
}

/** `unknown` is a call that says nothing of the model's health: cancelled, rate-limited, or itself at fault. */
export type Health = 'good' | 'bad' | 'unknown';

export function recordProbe(breaker: Breaker, health: Health, now: number, { openMs }: Settings): Breaker {
  if (health === 'unknown') return { ...breaker, probeUntil: 0 };
  return { ...breaker, recent: '', probeUntil: 0, openUntil: health === 'good' ? 0 : now + openMs };
}

export function recordCall(breaker: Breaker, health: Health, now: number, settings: Settings): Breaker {
  // A call that began before the breaker opened must neither close it nor extend it.
  if (health === 'unknown' || breaker.openUntil > 0) return breaker;
  const remembered = Math.max(settings.window, settings.inARow);
  const recent = (breaker.recent + (health === 'bad' ? 'x' : '.')).slice(-remembered);
  if (health === 'good') return recent === breaker.recent ? breaker : { ...breaker, recent };
  const failures = recent.slice(-settings.window).replaceAll('.', '').length;
  const inARow = recent.length - 1 - recent.lastIndexOf('.');
  const trips = inARow >= settings.inARow || failures > settings.window * settings.failureRate;
  return { ...breaker, recent, openUntil: trips ? now + settings.openMs : 0 };
}

/**
 * A stream counts as good from its first token. Counted at its end, it would be overtaken by failures, which come at
 * once, and a busy model would seem to fail many times in a row. If the stream then breaks, this takes the credit back.
 */
export function withdrawGood(breaker: Breaker): Breaker {
  return { ...breaker, recent: breaker.recent.replace(/\.(?=x*$)/, '') };
}

/** Lets the next call test an open breaker at once. */
export function allowProbe(breaker: Breaker, now: number): Breaker {
  return breaker.openUntil > now ? { ...breaker, openUntil: now } : breaker;
}

/** With no cause, the rest stands for a breaker that is open to one account alone. */
export function rest(breaker: Breaker, cause: RestCause | undefined, until: number): Breaker {
  return until > breaker.restUntil ? { ...breaker, restUntil: until, restCause: cause } : breaker;
}
