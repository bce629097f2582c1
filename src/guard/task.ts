import type { Progress } from '../gates/engine.js';
import type { WorkKind } from '../policy/policy.schema.js';
import type { Gate, Tier } from '../tiers.js';
import type { Answers } from './approvals.js';
import type { Outcome } from './ledger-entries.js';

/** A tier, the line that explains it, and the grading rules that led to it. */
export interface Rating {
  tier: Tier;
  why: string;
  rules: string[];
}

export interface Approval {
  tier: Tier;
  policy: string;
  expires: number;
  /** Present when the person lowered the task to `tier`: the grading rules that they overruled. */
  overruled?: string[];
  /** Given in a terminal and not yet acted on, so a rerun of the same request may take it over. */
  unused?: true;
}

export interface Change {
  paths: string[];
  /** The member that makes it; absent for the lead. */
  by?: string;
}

/** A tool call that the host has put to a person. Only seeing it run tells the answer. */
export interface Asked {
  call: string;
  tier: Tier;
  policy: string;
  change?: Change;
}

export interface TeamMember {
  /** The tool call that started it. */
  call: string;
  /** The ids and names by which the host addresses it. */
  names: string[];
  role?: string;
  work: WorkKind;
  /** The call that started it has ended well. */
  launched?: boolean;
  /** The host has given its id. */
  identified?: boolean;
  /** It joined with nothing to do, so it is more than one round's holder of a gate. */
  standing?: boolean;
  busy: boolean;
  /** Files changed while it was judging them. */
  outdated?: boolean;
}

/** All that the guard knows of a task. Of a prompt or a command it holds only the words that `why` quotes. */
export interface TaskState extends Rating {
  id: string;
  /** A hash of the request that began it. */
  request: string;
  domain: string;
  /** What a T0 task becomes at its first write. */
  ifChanged?: Rating;
  /** A person said "do it" to a T0 task, so a command that the guard cannot read is no longer part of the answer. */
  goAhead?: true;
  /** A prompt asked for T2 or T3 work, and none of it has been done: it is being planned, or was interrupted. */
  pending?: true;
  /** The prompt was stopped before the agent saw it. */
  unsent?: boolean;
  /** The grading rules that a person overruled by lowering the tier. */
  overruled: string[];
  reviewAsked: boolean;
  paths: string[];
  /** The highest tier at which something was changed. Its gates are the ones owed. */
  changedAt?: Tier;
  authors: string[];
  members: TeamMember[];
  gates: Progress;
  approval?: Approval;
  asked: Asked[];
  /** The questions about single actions, which quote their targets, and the answers. */
  answers?: Answers;
  /** The host showed that a person typed the last prompt, so they can answer with one. */
  typed?: boolean;
  /** The review that a T3 task owes before its first action has passed. */
  actionReviewed?: true;
  /** The task was stopped for want of a confirmation. */
  held?: 'waiting' | 'refused';
  waived?: true;
  /** The gate that failed for good. Nothing changes until a person has spoken. */
  haltedBy?: Gate;
  /** How often the lead has been kept from finishing since a person last spoke or a round last ended. */
  reminders: number;
  /** The lead's last turn ended while it waited for its members. */
  membersAtWork?: boolean;
  /** What the user was told at the last finish. A later change or round clears it. */
  outcome?: Outcome;
}
