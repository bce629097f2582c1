import { Validator } from '@cfworker/json-schema';
import { tryParseJson } from '../json.js';
import { isObject, type Json } from '../json-fields.js';
import { confidenceOf, type History, pastSuccess, readSelfReport, recordAnswer } from '../routing/confidence.js';
import type { TaskType } from '../routing/demand.js';
import type { Fault } from '../routing/faults.js';
import type { RoutingSettings } from '../routing/models.schema.js';
import type { Attempt } from './attempt.js';
import type { ModelRequest } from './request.js';
import type { Answer, Conversation, ToolCall } from './wires/wire.js';

export interface Verdict extends Fault {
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

function toolCallFlaw(call: ToolCall, { strictTools }: Conversation): string | undefined {
  if (!call.name) return 'has no name';
  if (call.unfinished) return 'was cut short';
  if (call.arguments === undefined) return undefined;
  const input = call.arguments === '' ? {} : tryParseJson(call.arguments);
  return isObject(input) ? schemaBreach(input, strictTools.get(call.name)) : 'has arguments that are not a JSON object';
}

function formatFlaw(attempt: Attempt, { toolCalls, ending }: Answer, conversation: Conversation): string | undefined {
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

export function tighterConstraint({ detail }: Fault): string {
  return `Your last reply was discarded, because ${detail}. Reply again. Every tool call and all JSON must be complete, valid and true to its schema, with no text around the JSON.`;
}

/** Decides whether an answer that arrived whole is good enough. */
export class Judge {
  readonly #history = new Map<TaskType, History>();

  constructor(private readonly settings: RoutingSettings['confidence']) {}

  async verdictOn(attempt: Attempt, request: ModelRequest, type: TaskType): Promise<Verdict | undefined> {
    const { answer, seen, model } = attempt;
    if (!answer) return undefined;
    if (answer.ending === 'broken') return { kind: 'server', detail: 'the provider broke the answer off' };
    const flaw = formatFlaw(attempt, answer, request.conversation);
    if (answer.ending === 'overflow' && !seen) {
      // With no larger model the reply is passed on as it is, which a broken tool call must never be.
      if (flaw) attempt.reply = undefined;
      return { kind: 'overflow', detail: 'prompt is too long: the answer ran past the context window' };
    }
    const { check } = request.incoming;
    const refused = !flaw && check && !(await check({ text: attempt.text, toolCalls: answer.toolCalls }));
    const doubt = model.gear === 'fast' && this.#weigh(attempt, type, !flaw && !refused);
    if (flaw) return { kind: 'format', detail: flaw };
    if (refused) return { kind: 'content', detail: "the answer failed the caller's check" };
    return doubt ? { kind: 'content', detail: doubt, usable: true } : undefined;
  }

  /** History counts an answer by its own evidence alone, or a bad spell would feed on itself and never end. */
  #weigh(attempt: Attempt, type: TaskType, sound: boolean): string | undefined {
    const { threshold } = this.settings;
    const own = attempt.seen ? {} : { selfReport: readSelfReport(attempt.text), logprob: attempt.answer?.probability };
    const history = this.#history.get(type);
    this.#history.set(type, recordAnswer(history, sound && (confidenceOf(own, this.settings) ?? 1) >= threshold));
    const confidence = confidenceOf({ pastSuccess: pastSuccess(history), ...own }, this.settings) ?? 1;
    return !attempt.seen && confidence < threshold ? `its confidence was ${confidence.toFixed(2)}` : undefined;
  }
}
