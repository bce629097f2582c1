import { isUtf8 } from 'node:buffer';
import { crc32 } from 'node:zlib';
import { type Json, listOf } from '../json-fields.js';
import { TASK_TYPES } from '../routing/demand.js';
import type { CallFacts } from '../routing/task.js';
import { mostTokensIn } from '../routing/tokens.js';
import { GEARS, type Gear, parseTier, TIERS } from '../tiers.js';
import { type Headers, headerOf, Refused } from './client.js';
import type { Model } from './fleet.js';
import type { HostMarks } from './host-marks.js';
import { JsonBody } from './json-body.js';
import { boundedId, type CallOrigin, digest, readOrigin } from './origin.js';
import { credentialsIn } from './provider.js';
import type { Endpoint } from './wires/index.js';
import type { ModelAnswer, Wire, WireRequest } from './wires/wire.js';

const BYTE_ORDER_MARK = 0xefbbbf;
/** Over a million tokens. Grading takes time, so it must have an end. */
export const MOST_USER_CHARACTERS = 5_000_000;

/** Return false to turn an answer down. */
export type Check = (answer: Pick<ModelAnswer, 'text' | 'toolCalls'>) => boolean | Promise<boolean>;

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
  conversation: WireRequest;
  /** What the user wrote in each turn. */
  turns: string[];
  /** A checksum that changes with each new turn of the user's. */
  prompt: number;
  origin: CallOrigin;
  /** Of the whole body, from its size alone, so on the high side. */
  roughTokens: number;
  /** The configured model that the client named, in place of a gear. */
  preferred?: Model;
  /** The client's id for the conversation, or else a hash of its opening. */
  conversationId: string;
  /** The id is the client's own. */
  isNamed: boolean;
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

/** A host's summary stands for the turns that it replaced only where no session id ties the call to them. */
function readTurns(
  { userTexts }: WireRequest,
  body: JsonBody,
  { purpose, session }: CallOrigin,
  marks: HostMarks,
): string[] {
  if (purpose === 'side') return [];
  const wordsIn = (part: string): string => marks.userWords.in(body.restore(part), !session);
  const messages = purpose === 'compaction' ? userTexts.slice(0, -1) : userTexts;
  const turns = messages.map((parts) => parts.map(wordsIn).filter(Boolean).join('\n')).filter(Boolean);
  if (turns.reduce((sum, turn) => sum + turn.length, 0) <= MOST_USER_CHARACTERS) return turns;
  const message = `prompt is too long: the user's turns hold more than ${MOST_USER_CHARACTERS} characters.`;
  throw new Refused({ status: 400, code: 'context_length_exceeded', message });
}

/** `models` are those that speak the request's wire. */
export function readRequest(incoming: Incoming, models: readonly Model[], marks: HostMarks): ModelRequest {
  const { wire, headers } = incoming;
  const body = readBody(incoming);
  const json = body.skimmed;
  const conversation = wire.readRequest(json);
  const { asked, preferred } = readModel(json.model, models);
  const system = body.restore(conversation.system);
  const origin = readOrigin(headers, system, marks);
  const turns = readTurns(conversation, body, origin, marks);
  const account = models.some(({ via }) => via.settings.forwardAuth) ? digest(credentialsIn(headers)) : '';
  const givenId = origin.namedTask ?? origin.session ?? boundedId(conversation.conversationId);
  const isApart = origin.purpose === 'side' || origin.purpose === 'member';
  return {
    incoming,
    wire,
    body,
    streamed: json.stream === true,
    conversation,
    turns,
    prompt: crc32(turns.at(-1) ?? '', turns.length),
    origin,
    account,
    conversationId: givenId ?? digest(`${account}${system}\0${turns[0] ?? ''}\0${conversation.followsAnswer ?? ''}`),
    isNamed: givenId !== undefined,
    roughTokens: mostTokensIn(incoming.body.length),
    preferred,
    facts: {
      asked,
      statedTier: readHeader(headers, 'x-tiergate-tier', parseTier, ANY_TIER),
      statedType: readHeader(headers, 'x-tiergate-type', parseType, ANY_TYPE),
      failedFastAttempts: readHeader(headers, 'x-tiergate-failed-attempts', parseCount, 'a whole number'),
      side: readHeader(headers, 'x-tiergate-side', parseFlag, 'true or false') ?? isApart,
      usesTools: listOf(json.tools).length > 0,
    },
  };
}
