import { type Budget, describeBudget } from '../routing/budget.js';
import { blamesRequest, type ProviderFault } from '../routing/faults.js';
import type { AttemptFailure } from '../routing/healing.js';
import type { Permit } from '../routing/task-failures.js';
import { MEBIBYTE } from '../storage/text.js';
import type { Tier } from '../tiers.js';
import type { Fleet, Model } from './fleet.js';
import type { Skip } from './picker.js';
import type { Refusal, Wire } from './wires/wire.js';

export interface FailedAttempt extends AttemptFailure, ProviderFault {
  model: Model;
  /** The request was then changed to fit the model, so the refusal costs the call no retry. */
  amended?: boolean;
}

export const STOPPING: Refusal = { status: 503, code: 'shutting_down', message: 'The gateway is shutting down.' };

const SKIP_CAUSES: Record<Skip['cause'], string> = {
  breaker: 'its breaker is open',
  'rate-limit': 'it is rate-limited',
  queue: "its provider's queue is full",
  quota: "its provider's quota is used up",
  'bad-key': 'its provider refused the key',
  'no-access': 'its provider does not offer it to this key',
};

export function noProvider(wire: Wire, { leftOut }: Fleet, which = 'model'): Refusal {
  const variables = new Set(leftOut.filter((each) => each.wire === wire.name).map(({ variable }) => variable));
  const remedy =
    variables.size > 0 ? `Set ${[...variables].join(' or ')} and restart it` : 'Add one to its models file';
  return {
    status: 400,
    code: 'no_provider',
    message: `Tiergate has no ${which} for the ${wire.name} wire. ${remedy}.`,
  };
}

export function requestTooLarge(maxBytes: number): Refusal {
  const message = `The request is larger than the limit of ${maxBytes / MEBIBYTE} MiB (gateway.maxBodyMiB).`;
  return { status: 413, code: 'request_too_large', message };
}

/** Worded as the providers word it, because agents start compacting when they see these phrases. */
export function tooLong(tokens: number, window: number): Refusal {
  const message = `prompt is too long: ${tokens} tokens > ${window} maximum. By estimate, it exceeds the context window of every model that may take it.`;
  return { status: 400, code: 'context_length_exceeded', message };
}

export function taskStopped(
  task: string,
  permit: Exclude<Permit, { state: 'granted' | 'wait' }>,
  budgets: Record<Tier, Budget>,
): Refusal {
  const resume = `POST /v1/tasks/${encodeURIComponent(task)}/resume`;
  if (permit.state === 'over-budget') {
    const budget = budgets[permit.tier];
    const spent = `it has used ${describeBudget(budget, permit.spent)}, and the budget of ${permit.tier} is ${describeBudget(budget)}`;
    const goOn = permit.byPrompt ? `send another message, or ${resume}` : resume;
    return {
      status: 403,
      code: 'task_budget_spent',
      message: `The task is paused: ${spent}. Nothing is lost. To go on, ${goOn}.`,
    };
  }
  if (permit.state === 'spent') {
    const message = `The task is paused: it has spent $${permit.usd.toFixed(2)}, which reaches routing.tasks.maxUsd.`;
    return { status: 403, code: 'task_budget_spent', message };
  }
  const retryAfterMs = permit.until - Date.now();
  const message = `The task is paused after too many failures with no success between them. It can go on in ${Math.ceil(retryAfterMs / 1000)} s, or at once after ${resume}.`;
  return { status: 503, code: 'task_paused', message, retryAfterMs };
}

function describe({ model, kind, detail }: FailedAttempt): string {
  const variable = model.via.settings.apiKeyEnv;
  return `${model.id}: ${kind === 'bad-key' && variable ? `the key in ${variable} was refused` : kind} (${detail})`;
}

/** Every model was tried or passed over. */
export function exhausted(tier: Tier, failures: readonly FailedAttempt[], skipped: ReadonlyMap<Model, Skip>): Refusal {
  const lastFailures = new Map(failures.map((failure) => [failure.model, failure]));
  const untried = [...skipped].filter(([model]) => !lastFailures.has(model));
  const causes = [
    ...Array.from(lastFailures.values(), describe),
    ...untried.map(([{ id }, { cause }]) => `${id}: ${SKIP_CAUSES[cause]}`),
  ].join('; ');
  const kinds = [...lastFailures.values()].map(({ kind }) => kind as string).concat(untried.map(([, s]) => s.cause));
  const waits = [...skipped.values()].map(({ until }) => until - Date.now());
  const asked = failures.at(-1)?.retryAfterMs;
  if (asked !== undefined) waits.push(asked);
  const retryAfterMs = waits.length > 0 ? Math.min(...waits) : undefined;
  const lead =
    tier === 'T3'
      ? 'The task is paused: no slow model can answer, and a T3 task never goes to a fast one.'
      : 'No model could answer.';
  const message = `${lead} ${causes}.`;
  if (kinds.every((kind) => kind === 'rate-limit' || kind === 'queue')) {
    return { status: 429, code: 'rate_limit_exceeded', message, retryAfterMs: retryAfterMs ?? 0 };
  }
  if (/^(format|content|empty)$/.test(failures.at(-1)?.kind ?? ''))
    return { status: 502, code: 'invalid_answer', message };
  return { status: 503, code: tier === 'T3' ? 'task_paused' : 'models_unavailable', message, retryAfterMs };
}

/** For a fault of the request that a provider reported inside a stream, where there is no reply to pass on. */
export function rejected({ kind, detail }: ProviderFault): Refusal {
  return { status: 400, code: kind === 'overflow' ? 'context_length_exceeded' : 'invalid_request', message: detail };
}

/** With no failure, the gateway is shutting down. Pi retries only an error with certain words, such as "server error". */
export function streamBroke(partial: string, failure?: FailedAttempt): Refusal {
  const advice = failure && blamesRequest(failure.kind) ? '' : ', after a server error that a retry may mend';
  const cause = failure ? `${describe(failure)}.` : STOPPING.message;
  return { status: 502, code: 'incomplete', message: `The answer is incomplete${advice}. ${cause}`, partial };
}
