import type { Health } from './breaker.js';

export type FaultKind =
  | 'timeout'
  | 'connection'
  | 'server'
  | 'rate-limit'
  | 'format'
  | 'content'
  | 'empty'
  | 'quota'
  | 'bad-key'
  | 'no-access'
  | 'overflow'
  | 'unsupported'
  | 'rejected';

export interface ProviderFault {
  kind: FaultKind;
  /** For the client. It may quote the provider, and so the prompt: keep it out of logs. */
  detail: string;
  retryAfterMs?: number;
  /** The model also ignored a ping, which stands for the retry. */
  confirmed?: boolean;
}

/** The `error` object of any of the three wires. */
export interface ProviderError {
  type?: unknown;
  code?: unknown;
  message?: unknown;
  param?: unknown;
  status?: unknown;
  status_code?: unknown;
  details?: { error_code?: unknown };
  detail?: unknown;
  metadata?: { raw?: unknown };
}

const LONGEST_REST_MS = 3_600_000;
const QUOTA_CODE =
  /insufficient_\w*(quota|balance|credit)|quota_(failed|exhausted|not_enough)|credit_balance|spend_limit|usage_limit_(exceeded|reached)|billing_error|arrearage|overdue/i;
const QUOTA_TEXT =
  /credit balance is too low|reached your specified (\w+ )?API usage limits|^[\w ]* (insufficient (account )?(balance|credits)|(您的)?(账[户号])?余额不足)/i;
/** A 400 may quote the prompt, so these loose words count only in a 403. */
const LOOSE_QUOTA_TEXT = /quota|balance|credits|spending limit|额度|余额|欠费/i;
const KEY_CODE = /authentication_error|invalid_api_key/;
/** Google reports a bad key as a 400. */
const KEY_TEXT = /^[\w ]* API key (not valid|expired)/i;
const OVERFLOW =
  /context_length_exceeded|prompt is too long|exceeds? the (available )?context (window|size)|maximum context length|exceed context limit/i;
const RATE_CODE = /rate_limit|slow_down/;
/** Limits that one request passes by itself, though they come as a 429 or a 402. Smaller requests are still answered. */
const TOO_LARGE_FOR_PLAN =
  /^[\w ]* (request too large for|extra usage is required for|this request requires more credits)/i;
const REQUEST_CODE =
  /invalid_(request|prompt|encrypted|argument|param|value)|unsupported_|unknown_parameter|bad_request|not_found_error|request_too_large|image|_policy|data_residency/;
const FEATURE = /\b(image|audio|file|pdf|tool|function|stream|parameter)/i;
const MODERATION = /moderation|flagged|policy|safety/i;
const UNSUPPORTED =
  /unsupported|not? support|n't support|only supported|deprecated|unrecognized (request )?argument|unknown.(parameter|field)|extra inputs are not permitted|does not match any of the expected tags|(for|on|with|by) this model|max_\w*tokens.{0,80}(too (large|high)|exceed|\d > )|invalid.{0,20}max_\w*tokens|previous_response_not_found|不支持/i;

/** Some relays answer 200 and give the real status inside the error. */
export function statusOf(status: number, error: ProviderError): number {
  const stated = [error.code, error.status, error.status_code].find((each) => /^[45]\d\d$/.test(String(each)));
  return status === 200 && stated ? Number(stated) : status;
}

/** The error that a reply holds, in an `error` member or as its whole body. */
export function errorIn(status: number, body: ProviderError & { error?: ProviderError }): ProviderError | undefined {
  return body.error || (statusOf(status, body) >= 300 ? body : undefined);
}

/** `given` is 200 for an error that came inside a stream or an answer. */
export function classifyError(given: number, error: ProviderError): FaultKind {
  const status = statusOf(given, error);
  const code = [error.type, error.code, error.details?.error_code].filter((part) => typeof part === 'string').join(' ');
  const said = `${code} ${typeof error.message === 'string' ? error.message : ''}`;
  if (status === 501 || TOO_LARGE_FOR_PLAN.test(said)) return 'unsupported';
  if (status === 402 || QUOTA_CODE.test(code) || QUOTA_TEXT.test(said)) return 'quota';
  if (status === 401 || KEY_CODE.test(code) || KEY_TEXT.test(said)) return 'bad-key';
  if (status === 429 || RATE_CODE.test(code)) return 'rate-limit';
  if (OVERFLOW.test(said)) return 'overflow';
  if (status === 408) return 'timeout';
  if (status === 403 || code.includes('permission_error')) return classifyForbidden(said);
  const blamesCaller = status === 200 ? REQUEST_CODE.test(code) : status >= 400 && status < 500;
  if (!blamesCaller) return 'server';
  if (code.includes('model_not_found') || (status === 404 && /\bmodel\b/i.test(said) && !UNSUPPORTED.test(said)))
    return 'no-access';
  return UNSUPPORTED.test(said) || status === 404 ? 'unsupported' : 'rejected';
}

/** A 403 that names no model may be about something in this one request, so it must not rest the model for others. */
function classifyForbidden(said: string): FaultKind {
  if (MODERATION.test(said)) return 'rejected';
  if (UNSUPPORTED.test(said) && FEATURE.test(said)) return 'unsupported';
  // A quota that names a model may be that model's alone.
  if (/\bmodels?\b|model_|模型/i.test(said)) return 'no-access';
  return LOOSE_QUOTA_TEXT.test(said) ? 'quota' : 'unsupported';
}

/** Reads `retry-after-ms`, or `retry-after` as seconds or as a date. */
export function readRetryAfter(
  millis: string | undefined,
  seconds: string | undefined,
  now: number,
): number | undefined {
  const readings = [
    Number(millis || Number.NaN),
    Number(seconds || Number.NaN) * 1000,
    Date.parse(seconds ?? '') - now,
  ];
  const wait = readings.find(Number.isFinite);
  return wait === undefined ? undefined : Math.min(Math.max(wait, 0), LONGEST_REST_MS);
}

export function isTransient(kind: FaultKind): boolean {
  return kind === 'timeout' || kind === 'connection' || kind === 'server';
}

export function isProviderWide(kind: FaultKind): kind is 'quota' | 'bad-key' {
  return kind === 'quota' || kind === 'bad-key';
}

/** The request is at fault, so neither the model's breaker nor the task's budget pays for it. */
export function blamesRequest(kind: FaultKind): boolean {
  return kind === 'rejected' || kind === 'unsupported' || kind === 'overflow';
}

/** A poor answer still shows that the model is up. */
export function healthAfter(kind: FaultKind): Health {
  if (isTransient(kind)) return 'bad';
  return kind === 'format' || kind === 'content' ? 'good' : 'unknown';
}
