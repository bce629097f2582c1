import type { WireName } from '../../routing/models.schema.js';
import { anthropic } from './anthropic.js';
import { chat } from './chat.js';
import { responses } from './responses.js';
import type { Wire } from './wire.js';

export const WIRES: Record<WireName, Wire> = { 'openai-chat': chat, 'openai-responses': responses, anthropic };

export interface Endpoint {
  wire: Wire;
  /** What follows the path of an ordinary call. */
  subpath?: string;
  countsTokens?: boolean;
}

const ENDPOINTS = new Map<string, Endpoint>([
  ['/chat/completions', { wire: chat }],
  ['/responses', { wire: responses }],
  ['/responses/compact', { wire: responses, subpath: '/compact' }],
  ['/responses/input_tokens', { wire: responses, subpath: '/input_tokens', countsTokens: true }],
  ['/messages', { wire: anthropic }],
  ['/messages/count_tokens', { wire: anthropic, subpath: '/count_tokens', countsTokens: true }],
]);

/** A client's base URL may be given with or without /v1. */
export function withoutVersion(path: string): string {
  return path.replace(/^(\/v1)+(?=\/)/, '');
}

export function endpointAt(path: string): Endpoint | undefined {
  return ENDPOINTS.get(withoutVersion(path));
}
