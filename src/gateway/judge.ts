import { Validator } from '@cfworker/json-schema';
import { tryParseJson } from '../json.js';
import { isObject, type Json } from '../json-fields.js';
import { type AnswerHistory, confidenceOf, pastSuccess, readSelfReport, recordAnswer } from '../routing/confidence.js';
import type { TaskType } from '../routing/demand.js';
import type { ProviderFault } from '../routing/faults.js';
import type { RoutingSettings } from '../routing/models.schema.js';
import type { Attempt } from './attempt.js';
import type { Model } from './fleet.js';
import type { ModelRequest } from './request.js';
import type { ModelAnswer, ModelToolCall, WireRequest } from './wires/wire.js';

/** Taken for a model whose window is not known. */
const SMALLEST_WINDOW = 8192;

export interface AnswerFault extends ProviderFault {
  /** The answer is well-formed and only doubted, so it is better than none. */
  usable?: boolean;
}

function schemaBreach(value: Json, schema: Json): string | undefined {
  if (!isObject(schema)) return undefined;
  try {
    const { errors } = new Validator(schema, '2020-12').validate(value);
    const deepest = errors.at(-1);
    return deepest && `breaks its schema at ${deepest.instanceLocation}: ${deepest.error.slice(0, 200)}`;
  } catch {
    // The provider accepted a schema that cannot be applied here, which is no fault of the answer's.
    return undefined;
  }
}

function toolCallFlaw(call: ModelToolCall, { strictTools }: WireRequest): string | undefined {
  if (!call.name) return 'has no name';
  if (call.unfinished) return 'was cut short';
  if (call.arguments === undefined) return undefined;
  const input = call.arguments === '' ? {} : tryParseJson(call.arguments);
  return isObject(input) ? schemaBreach(input, strictTools.get(call.name)) : 'has arguments that are not a JSON object';
}

function formatFlaw(
  attempt: Attempt,
  { toolCalls, ending }: ModelAnswer,
  conversation: WireRequest,
): string | undefined {
  for (const call of toolCalls) {
    const unstarted = ending !== 'whole' && call.arguments === '';
    const flaw = unstarted ? 'was cut short' : toolCallFlaw(call, conversation);
    if (flaw) return `a tool call ${flaw}`;
  }
  // An answer that says it ended early is not passed off as whole, and asking again would end the same way.
  if (!conversation.output || toolCalls.length > 0 || ending !== 'whole') return undefined;
  const value = tryParseJson(attempt.text);
  const flaw = value === undefined ? 'is not valid JSON' : schemaBreach(value, conversation.output.schema);
  return flaw && `the answer ${flaw}`;
}

/** Some servers report a passing fault of their own as an empty answer, or as an overflow of a prompt that fits well. */
function emptinessFault({ ending }: ModelAnswer, request: ModelRequest, model: Model): AnswerFault | undefined {
  const { mayBeEmpty, endsInToolResult } = request.conversation;
  const fitsWell = request.roughTokens < (model.window ?? SMALLEST_WINDOW) / 2;
  if (ending === 'overflow' && fitsWell) return { kind: 'empty', detail: 'it reported an overflow of a short prompt' };
  if (ending !== 'whole' || mayBeEmpty) return undefined;
  return { kind: 'empty', detail: 'the answer holds nothing', usable: endsInToolResult };
}

export function tighterConstraint({ detail }: ProviderFault): string {
  return `Your last reply was discarded, because ${detail}. Reply again. Every tool call and all JSON must be complete, valid and true to its schema, with no text around the JSON.`;
}

/** Decides whether an answer that arrived whole is good enough. */
export class Judge {
  readonly #history = new Map<string, AnswerHistory>();

  constructor(private readonly settings: RoutingSettings['confidence']) {}

  async verdictOn(attempt: Attempt, request: ModelRequest, type: TaskType): Promise<AnswerFault | undefined> {
    const { answer, seen, model } = attempt;
    if (!answer) return undefined;
    if (answer.ending === 'broken') return { kind: 'server', detail: 'the provider broke the answer off' };
    const flaw = formatFlaw(attempt, answer, request.conversation);
    const isEmpty = !seen && answer.toolCalls.length === 0 && !answer.hasMore && attempt.text.trim() === '';
    const emptiness = isEmpty ? emptinessFault(answer, request, model) : undefined;
    if (emptiness) return emptiness;
    if (answer.ending === 'overflow' && !seen) {
      // With no larger model the reply is passed on as it is, unless it is empty or holds a broken tool call.
      if (flaw || isEmpty) attempt.reply = undefined;
      return { kind: 'overflow', detail: 'prompt is too long: the answer ran past the context window' };
    }
    const { check } = request.incoming;
    const refused = !flaw && check && !(await check({ text: attempt.text, toolCalls: answer.toolCalls }));
    // A client's own format or check may be one that no answer meets, which says nothing of other requests.
    const kind = check || request.conversation.output ? `${type}, constrained` : type;
    const doubt = model.gear === 'fast' && this.#weigh(attempt, kind, !flaw && !refused);
    if (flaw) return { kind: 'format', detail: flaw };
    if (refused) return { kind: 'content', detail: "the answer failed the caller's check" };
    return doubt ? { kind: 'content', detail: doubt, usable: true } : undefined;
  }

  /** History counts an answer by its own evidence alone, or a bad spell would feed on itself and never end. */
  #weigh(attempt: Attempt, kind: string, sound: boolean): string | undefined {
    const { threshold } = this.settings;
    const own = attempt.seen ? {} : { selfReport: readSelfReport(attempt.text), logprob: attempt.answer?.probability };
    const history = this.#history.get(kind);
    this.#history.set(kind, recordAnswer(history, sound && (confidenceOf(own, this.settings) ?? 1) >= threshold));
    const confidence = confidenceOf({ pastSuccess: pastSuccess(history), ...own }, this.settings) ?? 1;
    return !attempt.seen && confidence < threshold ? `its confidence was ${confidence.toFixed(2)}` : undefined;
  }
}
