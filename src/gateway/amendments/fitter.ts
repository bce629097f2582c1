import { type Json, stringOf } from '../../json-fields.js';
import type { ProviderFault } from '../../routing/faults.js';
import type { Attempt } from '../attempt.js';
import type { Model } from '../fleet.js';
import type { FailedAttempt } from '../refusals.js';
import type { ModelRequest } from '../request.js';
import type { Amendment } from './amendment.js';
import type { Lessons } from './lessons.js';
import { PARAMETER_RULES } from './parameters.js';
import { isAboutReasoning, REASONING_RULES } from './reasoning.js';

/** A provider names one fault at a time, and an agent's request can hold several. */
const MOST_AMENDMENTS = 6;
const LONGEST_COMPLAINT = 2000;
/** These differ from call to call, so a refusal of one says nothing of the next. */
const NOT_SETTINGS = ['model', 'messages', 'input', 'system', 'instructions', 'previous_response_id', 'stream'];

function changesOf(body: Json, amendments: readonly Amendment[]): Json {
  const changes: Json = {};
  for (const amendment of amendments) Object.assign(changes, amendment.changes({ ...body, ...changes }));
  return changes;
}

/** Fits one call's request to each model that it goes to. */
export class Fitter {
  readonly #found: { model: Model; amendment: Amendment }[] = [];
  readonly #refused: { model: Model; member: string }[] = [];

  constructor(
    private readonly lessons: Lessons,
    private readonly request: ModelRequest,
  ) {}

  /** The top-level members to send this model in place of the client's. */
  changesFor(model: Model): Json {
    const { body } = this.request;
    const amendments = [...this.lessons.amendmentsFor(model, this.request), ...this.#foundFor(model)];
    const readsMessages = amendments.some(({ scope }) => scope === 'conversation');
    return changesOf(readsMessages ? body.parseWhole() : body.skimmed, amendments);
  }

  /**
   * Reads what a model said in refusing. If the request can be amended, the same model is worth another try. If it is
   * `unsupported`, another model may take it. If it is `rejected`, the error is the client's to see.
   */
  failureOf({ model, error, reply }: Attempt, fault: ProviderFault): FailedAttempt {
    const { body, wire, preferred, incoming } = this.request;
    // A model that is denied for compacting or counting may still answer ordinary calls.
    const kind = fault.kind === 'no-access' && incoming.subpath ? 'unsupported' : fault.kind;
    const complaint = [error?.code, error?.param, error?.message].map(stringOf).join(' ').slice(0, LONGEST_COMPLAINT);
    // Some relays report every refusal as a fault of their own.
    const isDisguised = kind === 'server' && isAboutReasoning(complaint);
    if (!error || (kind !== 'rejected' && kind !== 'unsupported' && !isDisguised)) return { ...fault, model };
    const sent = JSON.parse(Buffer.concat(body.with(this.changesFor(model))).toString());
    const rules = [...REASONING_RULES[wire.name], ...(model === preferred ? [] : PARAMETER_RULES)];
    for (const rule of this.#found.length < MOST_AMENDMENTS ? rules : []) {
      const amendment = rule(complaint, sent);
      if (!amendment || !this.#isNews(model, amendment, sent)) continue;
      this.#found.push({ model, amendment });
      return { ...fault, model, kind: 'unsupported', amended: true };
    }
    if (isDisguised) return { ...fault, model };
    // These statuses are about what this provider or account offers, and another may offer more.
    const isNotOffered = [402, 403, 429, 501].includes(reply?.status ?? 0);
    if ((model === preferred && !isNotOffered) || (kind === 'rejected' && !isAboutReasoning(complaint)))
      return { ...fault, model, kind: 'rejected' };
    const words = complaint.split(/\W+/);
    const member = words.find((word) => Object.hasOwn(sent, word) && !NOT_SETTINGS.includes(word));
    if (member) this.#refused.push({ model, member });
    return { ...fault, model, kind: 'unsupported' };
  }

  /** Only an answer shows that the request was sound, and so that the refusals were the models' own. */
  answeredBy(model: Model): void {
    const { lessons, request } = this;
    for (const amendment of this.#foundFor(model)) lessons.learnAmendment(model, request, amendment);
    for (const refused of this.#refused) lessons.learnRefusal(refused.model, request, refused.member);
  }

  #foundFor(model: Model): Amendment[] {
    return this.#found.filter((each) => each.model === model).map(({ amendment }) => amendment);
  }

  #isNews(model: Model, amendment: Amendment, sent: Json): boolean {
    if (this.#foundFor(model).some(({ name }) => name === amendment.name)) return false;
    return Object.entries(amendment.changes(sent)).some(
      ([key, value]) => JSON.stringify(value) !== JSON.stringify(sent[key]),
    );
  }
}
