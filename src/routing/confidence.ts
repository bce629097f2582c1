import type { RoutingSettings } from './models.schema.js';

/** Each part is from 0 to 1. */
export interface ConfidenceParts {
  selfReport?: number;
  logprob?: number;
  pastSuccess?: number;
}

const PARTS = ['selfReport', 'logprob', 'pastSuccess'] as const;
const STATED =
  /(?:\bconfidence|置信度|信心)["*\s]{0,4}[:：>]["*\s]{0,4}(\d*\.?\d+) ?(%?)(?:<\/confidence>|[*.。)）\]"\s}])*$/i;
const LEADING_MEMBER = /^\s*\{\s*"confidence"\s*:\s*(\d*\.?\d+)()\s*,/;
const TAIL = 100;
const LEAST_HISTORY = 20;
const MOST_HISTORY = 100;

/** The weighted mean of the parts that exist, or undefined when none does. */
export function confidenceOf(parts: ConfidenceParts, weights: RoutingSettings['confidence']): number | undefined {
  let [sum, weight] = [0, 0];
  for (const name of PARTS) {
    const part = parts[name];
    if (part === undefined) continue;
    sum += part * weights[name];
    weight += weights[name];
  }
  return weight > 0 ? Math.round((sum / weight) * 1e6) / 1e6 : undefined;
}

/** The confidence that an answer states at its end ("Confidence: 0.4", "置信度：40%") or as its first JSON member. */
export function readSelfReport(text: string): number | undefined {
  const [, digits, percent] = STATED.exec(text.slice(-TAIL)) ?? LEADING_MEMBER.exec(text) ?? [];
  const value = Number(digits) / (percent ? 100 : 1);
  return value <= 1 ? value : undefined;
}

/** How fast answers to one type of task have fared: a plain mean at first, and then one that forgets. */
export interface AnswerHistory {
  answers: number;
  rate: number;
}

export function recordAnswer({ answers, rate }: AnswerHistory = { answers: 0, rate: 1 }, good: boolean): AnswerHistory {
  const counted = Math.min(answers + 1, MOST_HISTORY);
  return { answers: counted, rate: rate + (Number(good) - rate) / counted };
}

export function pastSuccess(history: AnswerHistory | undefined): number | undefined {
  return history && history.answers >= LEAST_HISTORY ? history.rate : undefined;
}
