import type { Usage } from '../routing/usage.js';

/** One round of one gate: the median tokens of a fresh agent that reads a project and answers, in recorded sessions. */
export const GATE_USAGE: Usage = { input: 0, output: 2500, cacheRead: 250_000, cacheWrite: 60_000 };
/** The far end of the range: how much more a gate may cost, and how many more tokens the fast model may need. */
export const WORSE = { gate: 3, fastTokens: 2 };

/** US dollars. */
export interface CostParts {
  recorded: number;
  /** The gates that the guard demanded. */
  gates: number;
  /** With gears: the turns that move to a cheaper model, the rest, and filling the cache after each change. */
  fastTurns: number;
  otherTurns: number;
  cacheRewrites: number;
  /** With every task at T3: all turns on the slow model, and T3's gates for each one that writes a file. */
  slowTurns: number;
  t3Gates: number;
}

/** US dollars. Only `recorded` is a fact. */
export interface Costs {
  recorded: number;
  guardAlone: number;
  withGears: number;
  allT3: number;
}

export interface CostEstimate {
  expected: Costs;
  dearGates: Costs;
  wordyFastModel: Costs;
  /** Both of those together. */
  worst: Costs;
  parts: CostParts;
  gateUsage: Usage;
  /** Calls to an `unpriced` model are left out of every figure. */
  models: Record<'fast' | 'slow' | 'unpriced', string[]>;
}

export function estimateOf(parts: CostParts, models: CostEstimate['models']): CostEstimate {
  const costs = ({ gate = 1, fastTokens = 1 }): Costs => ({
    recorded: parts.recorded,
    guardAlone: parts.recorded + gate * parts.gates,
    withGears: fastTokens * parts.fastTurns + parts.otherTurns + parts.cacheRewrites + gate * parts.gates,
    allT3: parts.slowTurns + gate * parts.t3Gates,
  });
  return {
    expected: costs({}),
    dearGates: costs({ gate: WORSE.gate }),
    wordyFastModel: costs({ fastTokens: WORSE.fastTokens }),
    worst: costs(WORSE),
    parts,
    gateUsage: GATE_USAGE,
    models,
  };
}
