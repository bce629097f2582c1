import { addUsage, NO_USAGE, type Usage } from './usage.js';

/** Real tokens and their cost. The gateway, `run`, the guard and every report count in this one measure. */
export interface Spend {
  calls: number;
  usage: Usage;
  /** Of the calls whose model has a known price. */
  usd: number;
  unpricedCalls: number;
  /** Calls for which the provider gave no counts, so that the gateway estimated them. */
  estimatedCalls: number;
}

/** One model call, as a host recorded it. */
export interface TranscriptCall {
  id: string;
  /** When the answer ended, in epoch milliseconds. */
  at: number;
  model: string;
  usage: Usage;
  /** Where `usage` is the sum of several calls: the size of one prompt, as a long one may cost more a token. */
  promptTokens?: number;
  /** What the host itself reckoned. */
  usd?: number;
}

/** One line of the `run` ledger stream: a model call by an agent of `run`, or several that it reported as one. */
export interface AgentCallEntry extends TranscriptCall {
  /** The guard's id for the task. */
  task: string;
  /** Such as `attempt` or `review`. */
  step: string;
}

export const NO_SPEND: Spend = { calls: 0, usage: NO_USAGE, usd: 0, unpricedCalls: 0, estimatedCalls: 0 };

export function spendOf({ usage, usd, estimated }: { usage: Usage; usd?: number; estimated?: boolean }): Spend {
  const unpriced = usd === undefined && tokensOf(usage) > 0;
  return { calls: 1, usage, usd: usd ?? 0, unpricedCalls: Number(unpriced), estimatedCalls: estimated ? 1 : 0 };
}

export function addSpend(a: Spend = NO_SPEND, b: Spend = NO_SPEND): Spend {
  return {
    calls: a.calls + b.calls,
    usage: addUsage(a.usage, b.usage),
    usd: a.usd + b.usd,
    unpricedCalls: a.unpricedCalls + b.unpricedCalls,
    estimatedCalls: a.estimatedCalls + b.estimatedCalls,
  };
}

export function tokensOf({ input, output, cacheRead, cacheWrite }: Usage): number {
  return input + output + cacheRead + cacheWrite;
}
