import { isUtf8 } from 'node:buffer';
import { hash } from 'node:crypto';
import { type Json, listOf } from '../json-fields.js';
import { TASK_TYPES } from '../routing/demand.js';
import type { CallFacts } from '../routing/task.js';
import { mostTokensIn } from '../routing/tokens.js';
import { GEARS, type Gear, parseTier, TIERS } from '../tiers.js';
import { type Headers, headerOf, Refused } from './client.js';
import type { Model } from './fleet.js';
import { JsonBody } from './json-body.js';
import { credentialsIn } from './provider.js';
import { userWords } from './user-words.js';
import type { Endpoint } from './wires/index.js';
import type { Answer, Conversation, Wire } from './wires/wire.js';

const LONGEST_TASK_ID = 200;
const BYTE_ORDER_MARK = 0xefbbbf;
/** Over a million tokens. Grading takes time, so it must have an end. */
export const MOST_USER_CHARACTERS = 5_000_000;
const SESSION_HEADERS = [
  'x-tiergate-task',
  'x-claude-code-session-id',
  'session_id',
  'session-id',
  'x-session-id',
  'x-session-affinity',
  'conversation_id',
];

/** Return false to turn an answer down. */
export type Check = (answer: Pick<Answer, 'text' | 'toolCalls'>) => boolean | Promise<boolean>;

export interface Incoming extends Endpoint {
  /** With its `?`, or empty. */
  query: string;
  /** Names in lower case, and values one byte to a character, as Node gives them. */
  headers: Headers;
  body: Buffer;
  check?: Check;
}

export interface ModelRequest {
  incoming: Incoming;
  wire: Wire;
  body: JsonBody;
  streamed: boolean;
  /** Read from the skimmed body, so its texts may hold stand-ins. */
  conversation: Conversation;
  /** What the user wrote in each turn. */
  turns: string[];
  /** Of the whole body, from its size alone, so on the high side. */
  roughTokens: number;
  /** The configured model that the client named, in place of a gear. */
  preferred?: Model;
  /** The client's id for the conversation, or else a hash of its opening. */
  conversationId: string;
  /** A hash of the client's own credentials where a provider is sent them, or else empty. */
  account: string;
  facts: Omit<CallFacts, 'demand'>;
}

function invalid(message: string): Refused {
  return new Refused({ status: 400, code: 'invalid_request', message });
}

function readBody({ body }: Incoming): JsonBody {
  if (!isUtf8(body)) throw invalid('The request body is not UTF-8 text.');
  try {
    // Providers refuse a byte order mark.
    return new JsonBody(body.length > 3 && body.readUIntBE(0, 3) === BYTE_ORDER_MARK ? body.subarray(3) : body);
  } catch {
    throw invalid('The request body is not a JSON object.');
  }
}

function readHeader<Value>(
  headers: Headers,
  name: string,
  parse: (text: string) => Value | undefined,
  expected: string,
): Value | undefined {
  const text = headerOf(headers, name);
  const value = text === undefined ? undefined : parse(text.toLowerCase());
  if (text !== undefined && value === undefined) throw invalid(`The header ${name} must be ${expected}.`);
  return value;
}

const parseType = (text: string): CallFacts['statedType'] => TASK_TYPES.find((type) => type === text);
const parseCount = (text: string): number | undefined => (/^\d{1,6}$/.test(text) ? Number(text) : undefined);
const parseFlag = (text: string): boolean | undefined =>
  /^(0|1|true|false)$/.test(text) ? /1|true/.test(text) : undefined;
const ANY_TIER = `one of ${TIERS.join(', ')}`;
const ANY_TYPE = `one of ${TASK_TYPES.join(', ')}`;

/** Some hosts choose their tools by the start of a model's name, so `auto` may follow any name. */
function readModel(given: Json, models: readonly Model[]): { asked?: Gear; preferred?: Model } {
  const name = given ?? 'auto';
  if (typeof name !== 'string') throw invalid('"model" must be a string.');
  const folded = name.toLowerCase();
  const asked = GEARS.find((gear) => gear === folded);
  if (asked || folded === 'auto' || folded.endsWith('-auto')) return { asked };
  const preferred = models.find((model) => model.name === name || model.id === name);
  if (preferred) return { asked: preferred.gear, preferred };
  const known = ['auto', ...GEARS, ...new Set(models.map((model) => model.name))].join(', ');
  const message = `Tiergate has no model ${JSON.stringify(name.slice(0, 100))}. Ask for one of: ${known}.`;
  throw new Refused({ status: 404, code: 'model_not_found', message });
}

function readTurns({ userTexts }: Conversation, body: JsonBody): string[] {
  const turns = userTexts.map((text) => userWords(body.restore(text))).filter(Boolean);
  if (turns.reduce((sum, turn) => sum + turn.length, 0) <= MOST_USER_CHARACTERS) return turns;
  const message = `prompt is too long: the user's turns hold more than ${MOST_USER_CHARACTERS} characters.`;
  throw new Refused({ status: 400, code: 'context_length_exceeded', message });
}

/** `models` are those that speak the request's wire. */
export function readRequest(incoming: Incoming, models: readonly Model[]): ModelRequest {
  const { wire, headers } = incoming;
  const body = readBody(incoming);
  const json = body.skimmed;
  const conversation = wire.readRequest(json);
  const { asked, preferred } = readModel(json.model, models);
  const auxiliary = headers['x-claude-code-request-class'] === 'auxiliary';
  const turns = readTurns(conversation, body);
  const account = models.some(({ via }) => via.settings.forwardAuth) ? digest(credentialsIn(headers)) : '';
  return {
    incoming,
    wire,
    body,
    streamed: json.stream === true,
    conversation,
    turns,
    account,
    conversationId: givenTaskId({ incoming, conversation }) ?? openingHash({ body, conversation, turns, account }),
    roughTokens: mostTokensIn(incoming.body.length),
    preferred,
    facts: {
      asked,
      statedTier: readHeader(headers, 'x-tiergate-tier', parseTier, ANY_TIER),
      statedType: readHeader(headers, 'x-tiergate-type', parseType, ANY_TYPE),
      failedFastAttempts: readHeader(headers, 'x-tiergate-failed-attempts', parseCount, 'a whole number'),
      side: readHeader(headers, 'x-tiergate-side', parseFlag, 'true or false') ?? auxiliary,
      usesTools: listOf(json.tools).length > 0,
    },
  };
}

function digest(text: string): string {
  return `h-${hash('sha256', text).slice(0, 20)}`;
}

export function givenTaskId({
  incoming,
  conversation,
}: Pick<ModelRequest, 'incoming' | 'conversation'>): string | undefined {
  const name = SESSION_HEADERS.find((each) => incoming.headers[each]);
  const header = name && Buffer.from(headerOf(incoming.headers, name) ?? '', 'latin1').toString();
  const id = header || conversation.conversationId || undefined;
  return id && id.length > LONGEST_TASK_ID ? digest(id) : id;
}

function openingHash({
  body,
  conversation,
  turns,
  account,
}: Pick<ModelRequest, 'body' | 'conversation' | 'turns' | 'account'>): string {
  return digest(
    `${account}${body.restore(conversation.system)}\0${turns[0] ?? ''}\0${conversation.followsAnswer ?? ''}`,
  );
}
