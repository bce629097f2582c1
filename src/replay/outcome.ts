import type { Rule } from '../guard/ledger-entries.js';
import type { Usage } from '../routing/usage.js';
import type { Gate, Tier } from '../tiers.js';

/** A point at which the guard asked a person, denied a call, or kept the agent from finishing. */
export interface Stop {
  answer: 'ask' | 'deny' | 'gates';
  rule: Rule;
  /** The path, the program or the agent type that was stopped. */
  target?: string;
  /** The whole command and the guard's own words. They may hold secrets, so they are kept only on request. */
  text?: string;
}

/** What the guard would have done in one turn. */
export interface ReplayedTurn {
  /** The tier when the turn ended. */
  tier: Tier;
  /** The highest tier that the task had during the turn. It picks the gear. */
  peakTier: Tier;
  label?: Tier;
  questions: number;
  denials: number;
  /** The gates that the guard demanded, beyond the reviews that the agent ran by itself. */
  gates: Gate[];
  /** A review passed in this turn, whether demanded or not. */
  reviewed: boolean;
  usage: Usage;
  calls: number;
  /** The files that tool calls wrote, less scratch files. */
  files: string[];
  /** One of them is not a doc, a test or the like. */
  editsCode: boolean;
  interrupted?: boolean;
  stops: Stop[];
  /** Kept only on request, as it may hold secrets. */
  prompt?: string;
}

export interface ReplayedSession {
  id: string;
  host: string;
  source?: string;
  turns: ReplayedTurn[];
}
