import type { Health } from './breaker.js';

export type FaultKind =
  | 'timeout'
  | 'connection'
  | 'server'
  | 'rate-limit'
  | 'format'
  | 'content'
  | 'quota'
  | 'bad-key'
  | 'overflow'
  | 'rejected';

export interface Fault {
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
  details?: { error_code?: unknown };
}

const LONGEST_REST_MS = 3_600_000;
const QUOTA_CODE = /insufficient_quota|credit_balance|spend_limit|usage_limit_exceeded|billing_error/;
const QUOTA_TEXT = /credit balance is too low|reached your specified (\w+ )?API usage limits/i;
const KEY_CODE = /authentication_error|permission_error|invalid_api_key/;
const OVERFLOW =
  /context_length_exceeded|prompt is too long|exceeds? the (available )?context (window|size)|maximum context length|exceed context limit/i;
const RATE_CODE = /rate_limit|slow_down/;
const REQUEST_CODE = /invalid_request|invalid_prompt|not_found_error|request_too_large|image|_policy|data_residency/;

/** `status` is 200 for an error that came inside a stream or an answer. */
export function classifyError(status: number, error: ProviderError): FaultKind {
  const code = [error.type, error.code, error.details?.error_code].filter((part) => typeof part === 'string').join(' ');
  const text = typeof error.message === 'string' ? error.message : '';
  if (status === 402 || QUOTA_CODE.test(code) || QUOTA_TEXT.test(text)) return 'quota';
  if (status === 401 || KEY_CODE.test(code)) return 'bad-key';
  if (status === 429 || RATE_CODE.test(code)) return 'rate-limit';
  if (OVERFLOW.test(`${code} ${text}`)) return 'overflow';
  if (status === 408) return 'timeout';
  if (status === 200) return REQUEST_CODE.test(code) ? 'rejected' : 'server';
  return status >= 400 && status < 500 ? 'rejected' : 'server';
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
  return kind === 'rejected' || kind === 'overflow';
}

/** A poor answer still shows that the model is up. */
export function healthAfter(kind: FaultKind): Health {
  if (isTransient(kind)) return 'bad';
  return kind === 'format' || kind === 'content' ? 'good' : 'unknown';
}
