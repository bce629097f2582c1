import type { Verdict } from '../gates/report.js';
import type { Basis } from '../grading/task.js';
import type { WorkKind } from '../policy/policy.schema.js';
import type { Gate, Severity, Tier } from '../tiers.js';

/** A task begins. It lasts until the next `start` of the same host and session. */
interface Start {
  kind: 'start';
  domain: string;
  basis: Basis;
  /** The hash of the policy. */
  policy: string;
}

/** The tier changed from `from` to the entry's own. Only a person lowers it. */
interface Regrade {
  kind: 'regrade';
  from: Tier;
  by: 'prompt' | 'write' | 'command' | 'agent' | 'reviewer' | 'person';
  reason?: string;
}

/** A member was started, or an idle one was given more work (`resumed`). */
interface Spawn {
  kind: 'spawn';
  work: WorkKind;
  role?: string;
  resumed?: true;
}

/** A round of a gate ended. With no `verdict`, the report held none, which is not a pass. */
interface Round {
  kind: 'round';
  gate: Gate;
  round: number;
  verdict?: Verdict;
  findings: Record<Severity, number>;
  /** The transcript of a reviewer that ran as a session of its own (Pi). */
  memberTranscript?: string;
}

export type Rule =
  | 'confirmation'
  | 'action'
  | 'self-approval'
  | 'no-quality-task'
  | 'team-size'
  | 'rounds'
  | 'budget'
  | 'loop'
  | 'gate-owed'
  | 'read-only-member'
  | 'profile'
  | 'broken-policy';

/** The guard denied something, or asked a person. What it lets through is not recorded. */
interface Objected {
  kind: 'objection';
  answer: 'deny' | 'ask';
  rule: Rule;
  /** The kind of action, such as `destroy-data`. */
  action?: string;
}

/** A person's answer about the task (`confirmation`) or about one action (`answer`). A lowered tier is a `regrade`. */
interface Confirmation {
  kind: 'confirmation' | 'answer';
  answer: 'confirmed' | 'refused';
  via: 'host' | 'terminal' | 'prompt';
  reason?: string;
}

/** A person let the task finish without its review. */
interface Waiver {
  kind: 'waiver';
  reason: string;
}

/**
 * - `done`: no gate was owed, or every gate passed.
 * - `waived`: a person waived the review.
 * - `escalated`: the rounds ran out, or the work was rejected; the findings went to the user.
 * - `unreviewed`: the agent stopped with a gate still owed, and the user was told.
 */
export type Outcome = 'done' | 'waived' | 'escalated' | 'unreviewed';

/** The agent ended a turn. Follow-ups give a task several; the last is its end. */
interface Finish {
  kind: 'finish';
  /** It is `held`, and not `done`, if the task lacks the confirmation that was asked for. */
  outcome: Outcome | 'held';
  /** The tier whose gates the work owed. It is T0 if nothing changed. */
  settled?: Tier;
}

export type Fact = Start | Regrade | Spawn | Round | Objected | Confirmation | Waiver | Finish;

/** What the `guard` ledger stream holds. It has no prompt, command or finding text; a `reason` is given with an answer or a raise. */
export type GuardEntry = Fact & {
  at: number;
  /** The id of a host, or `cli` for a task of `run` or `plan`. */
  host: string;
  /** The host's session id. Text from the host: escape it. */
  session: string;
  /** Unique among all tasks. */
  task: string;
  /** The task's tier after this entry. */
  tier: Tier;
  /** The host's own transcript of the session, where it has one; on `start` and `finish` entries. */
  transcript?: string;
  /** Written under `--watch`: nothing was enforced. */
  watch?: true;
};
