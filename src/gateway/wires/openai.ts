import { countOf, type Json } from '../../json-fields.js';
import type { Usage } from '../../routing/usage.js';
import type { Refusal, WireRequest } from './wire.js';

// What Chat Completions and Responses have in common.

export function bearer(key: string): Record<string, string> {
  return { authorization: `Bearer ${key}` };
}

/** OpenAI counts cached tokens within the prompt's. */
export function usageOf(prompt: Json, details: Json, output: Json): Usage {
  const cacheRead = countOf(details?.cached_tokens);
  const cacheWrite = countOf(details?.cache_write_tokens);
  return { input: countOf(countOf(prompt) - cacheRead - cacheWrite), output: countOf(output), cacheRead, cacheWrite };
}

export function outputOf(type: Json, schema: Json): WireRequest['output'] {
  return type === 'json_schema' || type === 'json_object' ? { schema } : undefined;
}

export function meanProbability(tokens: Json[]): number | undefined {
  const mean =
    tokens.reduce((sum, token) => sum + (typeof token?.logprob === 'number' ? token.logprob : Number.NaN), 0) /
    tokens.length;
  return Number.isNaN(mean) ? undefined : Math.min(1, Math.exp(mean));
}

export function errorFields({ code, message, partial }: Refusal): Json {
  return { message, code, ...(partial !== undefined && { incomplete: true, partial }) };
}

export function errorBody(refusal: Refusal): Json {
  const { status } = refusal;
  const type = status >= 500 ? 'server_error' : status === 429 ? 'rate_limit_error' : 'invalid_request_error';
  return { error: { type, param: null, ...errorFields(refusal) } };
}
