import type { Json } from '../../json-fields.js';
import type { ProviderError } from '../../routing/faults.js';
import type { WireName } from '../../routing/models.schema.js';
import type { Usage } from '../../routing/usage.js';

/** What routing needs to know of a request. */
export interface WireRequest {
  system: string;
  /** The text parts of each user message, without tool output. */
  userTexts: string[][];
  /** The model has spoken before. */
  hasReplies: boolean;
  /** Present when the answer must be JSON. */
  output?: { schema?: Json };
  /** The parameter schema of each tool that was declared strict. */
  strictTools: Map<string, Json>;
  /** The provider documents an empty answer to such a request as normal. */
  mayBeEmpty?: boolean;
  /** It ends in a tool's result, after which a model may have nothing to add. */
  endsInToolResult?: boolean;
  /** The model may think in silence before its first token. */
  thinksSilently?: boolean;
  /** For a provider that keeps the history: the conversation, or the answer that this request follows. */
  conversationId?: string;
  followsAnswer?: string;
  /** The provider will keep the answer, so that a later request can follow it. */
  isStored?: boolean;
}

export interface ModelToolCall {
  name: string;
  /** JSON text. Absent for a tool that takes free text. */
  arguments?: string;
  /** The provider never finished it, whatever its arguments look like. */
  unfinished?: boolean;
}

export interface ModelAnswer {
  id?: string;
  text: string;
  toolCalls: ModelToolCall[];
  /**
   * How the provider said that it ended; absent while it has not. `early` is a token limit, a filter or a refusal, and
   * `broken` a fault of its own.
   */
  ending?: 'whole' | 'early' | 'overflow' | 'broken';
  /** It holds something that `text` and `toolCalls` do not show, such as a picture or a provider's own tool call. */
  hasMore?: boolean;
  usage?: Usage;
  /** The geometric mean of its tokens' probabilities, where logprobs were asked for. */
  probability?: number;
}

/**
 * - `lead`: carries nothing yet, such as a ping or the opening of a message.
 * - `working`: carries nothing, but shows that the model has started.
 * - `content`: once this reaches the client, the call cannot be retried unseen.
 * - `hold`: this and all that follows wait until the answer is known to be whole and valid.
 * - `usage`: a chunk with token counts alone.
 * - `end`: the last event.
 */
export type EventRole = 'lead' | 'working' | 'content' | 'hold' | 'usage' | 'end';

/** An error of the gateway's own. */
export interface Refusal {
  status: number;
  code: string;
  message: string;
  retryAfterMs?: number;
  /** What arrived before a stream broke, up to its last whole unit. */
  partial?: string;
}

export interface Wire {
  name: WireName;
  /** The path of a call, given that of the provider's base URL without its closing slash. */
  pathUnder(base: string): string;
  authHeaders(key: string): Record<string, string>;
  /** The members of the smallest request that a model will answer. */
  ping: Json;
  readRequest(body: Json): WireRequest;
  /** The members to replace so that the request ends with one more instruction. */
  withInstruction(body: Json, instruction: string): Json;
  readAnswer(body: Json): ModelAnswer;
  /** Returns a function that reads a stream's events in order, and fills in all of `answer` but its text. */
  eventReader(answer: ModelAnswer, request: Json): (event: Json) => EventRole;
  textOf(event: Json): string | undefined;
  /** For an error event that only this wire has. */
  errorOf?(event: Json): ProviderError | undefined;
  /** Matches every event that is more than a piece of text. The others are relayed without being parsed. */
  notable: RegExp;
  errorBody(refusal: Refusal): Json;
  errorEvent(refusal: Refusal): string;
}
