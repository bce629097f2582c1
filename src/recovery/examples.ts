import type { Features } from './features.js';

export interface ActionOutcome {
  solved: boolean;
  /** USD. */
  cost: number;
}

/** A failure as the policy sees it. */
export interface FailureSituation {
  features: Features;
  /** In [0, 1) and fixed for a failure: its side of a tie between two plans. */
  draw: number;
  /** An outside model's chance of success for each action. */
  scores?: Record<string, number>;
}

export interface Example extends FailureSituation {
  /** A fingerprint. The examples of a group are never split. */
  group: string;
  outcomes: Record<string, Partial<ActionOutcome>>;
  /** Whether the outcomes stop at the first success. Such examples are no fair sample: they train, and never calibrate. */
  censored?: boolean;
}

export function isComplete({ outcomes, censored }: Example, actions: readonly string[]): boolean {
  return (
    !censored && actions.every((name) => outcomes[name]?.solved !== undefined && outcomes[name].cost !== undefined)
  );
}

/** What a plan did on a recorded example: its actions in order until one solves it, cut off at `cap` USD. */
export function replay(plan: readonly string[], { outcomes }: Example, cap = Number.POSITIVE_INFINITY): ActionOutcome {
  let cost = 0;
  for (const action of plan) {
    cost += outcomes[action]?.cost ?? 0;
    if (cost > cap) return { solved: false, cost: cap };
    if (outcomes[action]?.solved) return { solved: true, cost };
  }
  return { solved: false, cost };
}
