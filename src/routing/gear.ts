import type { Gear, Tier } from '../tiers.js';
import type { Demand, TaskType } from './demand.js';
import type { RoutingSettings } from './models.schema.js';

type Settings = RoutingSettings['choice'];

export interface GearQuestion {
  tier: Tier;
  /** The gear that the policy gives this tier. */
  tierGear: Gear;
  demand: Demand;
  /** The gear that the client named. */
  asked?: Gear;
  /** The gear that the task has reached. */
  taskGear?: Gear;
  /** The type that the client gave the task. It counts toward the score, and is no request by itself. */
  statedType?: TaskType;
  /** The conversation was in the slow gear before this task, and leaving it would not pay. */
  slowIsCheaper?: boolean;
  failedFastAttempts?: number;
  /** Calls that are open in the slow gear. */
  slowCalls?: number;
}

export type GearRule =
  | 'T3'
  | 'task'
  | 'explicit'
  | 'tier'
  | 'failed-fast'
  | 'structural'
  | 'files'
  | 'score'
  | 'context'
  | 'cache'
  | 'window'
  | 'default';

export interface GearChoice {
  gear: Gear;
  rule: GearRule;
  reason: string;
  score: number;
}

function isStructural(type: TaskType | undefined): boolean {
  return type === 'refactor' || type === 'architecture';
}

/** Scores are sums of decimals, and 0.15 + 0.15 + 0.3 must reach 0.6. */
function rounded(value: number): number {
  return Math.round(value * 1e6) / 1e6;
}

function ruleScore({ demand, statedType }: GearQuestion, settings: Settings): number {
  const files = Math.max(0, demand.files - 1) * settings.perFile;
  const long = demand.tokens > settings.longTokens ? settings.perLong : 0;
  const structural = isStructural(demand.type) || isStructural(statedType) ? settings.perStructural : 0;
  return Math.min(1, files + long + structural);
}

function thresholdFor({ slowCalls = 0 }: GearQuestion, { threshold, saturation }: Settings): number {
  return rounded(threshold + (saturation && slowCalls >= saturation.slowCalls ? saturation.raiseBy : 0));
}

/** The first rule that applies decides. */
export function chooseGear(question: GearQuestion, settings: Settings): GearChoice {
  const { tier, tierGear, demand, asked, taskGear, failedFastAttempts: failed = 0 } = question;
  const score = rounded(demand.learnedScore ?? ruleScore(question, settings));
  const threshold = thresholdFor(question, settings);
  const slow = (rule: GearRule, reason: string): GearChoice => ({ gear: 'slow', rule, reason, score });

  if (tier === 'T3') return slow('T3', 'a T3 task is always slow');
  if (taskGear === 'slow' && asked !== 'slow') return slow('task', 'the task is already in the slow gear');
  if (asked) return { gear: asked, rule: 'explicit', reason: `the client asked for ${asked}`, score };
  if (tierGear === 'slow') return slow('tier', `the gear of ${tier} is slow`);
  if (failed >= settings.failedFastAttempts) return slow('failed-fast', `${failed} fast attempts failed`);
  if (isStructural(demand.type)) return slow('structural', `the request is for ${demand.type} work`);
  if (demand.files > settings.maxFiles) return slow('files', `the request spans ${demand.files} files`);
  if (score >= threshold) return slow('score', `the score ${score} reaches ${threshold}`);
  if (demand.tokens > settings.maxContextTokens) return slow('context', `the request holds ${demand.tokens} tokens`);
  if (question.slowIsCheaper) return slow('cache', 'a change of gear would cost more in prompt cache than it saves');
  return { gear: 'fast', rule: 'default', reason: 'nothing calls for the slow gear', score };
}
