import type { Policy } from '../policy/policy.js';
import { sum } from '../statistics.js';
import type { Tier } from '../tiers.js';
import type { Run } from './run.js';

const MESSAGES_A_TASK = 2;

export const OVERHEAD_LIMITS =
  'This is a proxy that assumes two messages a task: 2 × (1 + max(1, review cap) + repair cap). It is no measured saving.';

export interface Overhead {
  /** How many runs the figures rest on. */
  sampleSize: number;
  /** For one run. */
  estimatedTasks: number;
  estimatedMessages: number;
  /** Recorded over estimated. */
  byMessages: number;
  byTasks: number;
}

export function estimateTasks({ levels }: Policy, tier: Tier): number {
  const { codeMaxRounds, maxRepairAttempts } = levels.tiers[tier].cap;
  return 1 + Math.max(1, codeMaxRounds) + maxRepairAttempts;
}

export function overheadOf(policy: Policy, tier: Tier, runs: readonly Pick<Run, 'tasks' | 'messages'>[]): Overhead {
  const estimatedTasks = estimateTasks(policy, tier);
  const estimatedMessages = MESSAGES_A_TASK * estimatedTasks;
  const ratio = (counts: number[], estimate: number): number =>
    Math.round((10 * sum(counts)) / (estimate * runs.length)) / 10;
  return {
    sampleSize: runs.length,
    estimatedTasks,
    estimatedMessages,
    byMessages: ratio(
      runs.map(({ messages }) => messages),
      estimatedMessages,
    ),
    byTasks: ratio(
      runs.map(({ tasks }) => tasks),
      estimatedTasks,
    ),
  };
}
