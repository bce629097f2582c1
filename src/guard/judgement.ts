import type { Rule } from './ledger-entries.js';

/** Why an event may not go ahead. A denial's reason is for the model, and a question's is for the person. */
export interface Objection {
  answer: 'deny' | 'ask';
  rule: Rule;
  reason: string;
  /** The code by which a person answers, for a question that is not about the task. */
  code?: string;
  /** The kind of action that it is about. */
  action?: string;
}

/** What the rules make of one event. Only `decide` records the objection and runs the effect. */
export interface Judgement {
  objection?: Objection;
  /** How the task changes if the event goes ahead, which under `--watch` it always does. */
  effect?: () => void;
}

export function denial(rule: Rule, reason: string): Objection {
  return { answer: 'deny', rule, reason };
}

export function question(rule: Rule, reason: string): Objection {
  return { answer: 'ask', rule, reason };
}
