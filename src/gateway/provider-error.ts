import { tryParseJson } from '../json.js';
import { fieldsOf, type Json, stringOf } from '../json-fields.js';
import { classifyError, type ProviderError, type ProviderFault, readRetryAfter } from '../routing/faults.js';
import type { ProviderSettings } from '../routing/models.schema.js';
import { type Headers, headerOf } from './client.js';
import type { KeyHider } from './key-hider.js';

const LONGEST_QUOTE = 500;

/** The JSON object in a reply's body. Google's compatible endpoint puts its error in a list. */
export function objectIn(text: string): Json {
  const parsed = tryParseJson<Json>(text);
  return fieldsOf(Array.isArray(parsed) ? parsed[0] : parsed);
}

/** The error with all that it says in `message`. Relays quote the provider in `metadata.raw`, and some servers use `detail`. */
export function withWholeMessage(error: ProviderError | string): ProviderError {
  if (typeof error === 'string') return { message: error };
  const parts = [error.message, error.detail, error.metadata?.raw].filter(Boolean);
  return { ...error, message: parts.map((part) => stringOf(part) || JSON.stringify(part)).join(' ') };
}

export function faultOf(
  error: ProviderError,
  status: number,
  headers: Headers,
  { forwardAuth }: ProviderSettings,
  keyHider: KeyHider,
): ProviderFault {
  const kind = classifyError(status, error);
  const name = status === 200 ? stringOf(error.code) || stringOf(error.type) || 'error' : `HTTP ${status}`;
  // A provider's answer to a bad key can quote part of it.
  const said = kind === 'bad-key' ? '' : stringOf(error.message);
  return {
    // A client must see that its own key was refused, so that it can log in again.
    kind: kind === 'bad-key' && forwardAuth ? 'rejected' : kind,
    detail: keyHider.inText(said ? `${name}: ${said}` : name).slice(0, LONGEST_QUOTE),
    retryAfterMs: readRetryAfter(headerOf(headers, 'retry-after-ms'), headerOf(headers, 'retry-after'), Date.now()),
  };
}
