import type { Gear } from '../tiers.js';

/** Each subset of the actions is weighed, so their number is bounded. */
export const MOST_ACTIONS = 8;

export interface Action {
  gear: Gear;
  /** `attempt` goes on from the failed attempt's files; `clean` starts again from the user's. */
  start: 'attempt' | 'clean';
  /** What the agent is told, with the error, after the task. Without it the agent gets the task alone. */
  prompt?: string;
  /** USD, charged when the agent reports no cost. */
  cost?: number;
  /** A model, or a whole agent command, to use in place of the gear's. */
  model?: string;
  command?: string[];
}

export type Actions = Record<string, Action>;

export const BUILT_IN_ACTIONS: Actions = {
  reflect: {
    gear: 'fast',
    start: 'attempt',
    prompt: 'Your earlier attempt is in the working folder, and it failed. Find the cause and repair it.',
  },
  replan: {
    gear: 'fast',
    start: 'clean',
    prompt: 'An earlier attempt failed and was discarded. Start afresh, and take a different approach.',
  },
  escalate: { gear: 'slow', start: 'clean' },
};

/** The order used with no training data: fast before slow, and within a gear the cheaper declared cost first. */
export function fixedOrder(actions: Actions): string[] {
  const extraCost = (name: string): number => (name in BUILT_IN_ACTIONS ? 0 : (actions[name]?.cost ?? 0));
  const isSlow = (name: string): number => Number(actions[name]?.gear === 'slow');
  return Object.keys(actions).sort((a, b) => isSlow(a) - isSlow(b) || extraCost(a) - extraCost(b));
}
