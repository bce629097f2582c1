import type { Rule } from '../guard/ledger-entries.js';
import type { Problem } from '../problems.js';
import type { Usage } from '../routing/usage.js';
import type { Gate, Tier } from '../tiers.js';
import type { Cause } from './cause.js';
import type { CostEstimate } from './estimate.js';
import type { NoisyRule } from './noise.js';
import type { ReplayTotals } from './totals.js';

/** A point at which the guard asked a person, denied a call, saved work from it, or kept the agent from finishing. */
export interface Stop {
  answer: 'ask' | 'deny' | 'save' | 'gates';
  rule: Rule;
  /** The kind of action. */
  action?: string;
  /** The entry of the vocabulary that named the action. */
  term?: string;
  /** The path or the program that was stopped. */
  target?: string;
  /** The whole command and the guard's own words. They may hold secrets, so they are kept only on request. */
  text?: string;
}

/** What the guard would have done in one turn. */
export interface ReplayedTurn {
  /** Its place in the session, from 1. */
  number: number;
  /** It began a task, where another turn carries one on. */
  startsTask: boolean;
  /** The tier when the turn ended. */
  tier: Tier;
  /** The highest tier that the task had during the turn. It picks the gear. */
  peakTier: Tier;
  /** The tier that its work owed at the finish, where the guard settled one. */
  settled?: Tier;
  label?: Tier;
  questions: number;
  denials: number;
  /** The gates that the guard demanded, beyond the reviews that the agent ran by itself. */
  gates: Gate[];
  /** A review passed in this turn, whether demanded or not. */
  reviewed: boolean;
  usage: Usage;
  calls: number;
  /** The files that tool calls wrote, less scratch files. The one with the most lines of code is first. */
  files: string[];
  /** The lines of code that those calls changed, as the guard counts them. */
  lines: number;
  /** One of them is not a doc, a test or the like. */
  editsCode: boolean;
  interrupted?: boolean;
  stops: Stop[];
  cause?: Cause;
  /** What the base policy would have done. */
  base?: Pick<ReplayedTurn, 'tier' | 'questions' | 'denials' | 'gates'>;
  /** Kept only on request, as it may hold secrets. */
  prompt?: string;
}

export interface ReplayedSession {
  id: string;
  host: string;
  source?: string;
  turns: ReplayedTurn[];
}

export interface ReplayedCommit {
  id: string;
  tier: Tier;
  cause?: Cause;
  /** Its tier under the base policy. */
  baseTier?: Tier;
  subject?: string;
}

/** Something in a turn, with the session that it is in. */
export type TurnOf<Part> = Part & { session: string; number: number };

/** Stops of one kind, and where the first of them is. */
export type StoppedAction = TurnOf<Stop> & { count: number };

export interface Replay {
  version: 1;
  sessions: ReplayedSession[];
  commits: ReplayedCommit[];
  totals: ReplayTotals & { cost?: CostEstimate; skippedRows: number };
  stoppedActions: StoppedAction[];
  noisyRules: NoisyRule[];
  unreviewed: TurnOf<ReplayedTurn>[];
  /** Present when there is a base policy. */
  changes?: TurnOf<ReplayedTurn>[];
  /** Where transcripts were looked for, unless only commits were asked for. */
  searched?: string[];
  /** Epoch milliseconds. Nothing before it was counted. */
  since?: number;
  damaged: Problem[];
}
