import { type Json, listOf } from '../../json-fields.js';
import type { Amendment, AmendmentRule } from './amendment.js';

const OUTPUT_LIMITS = ['max_tokens', 'max_completion_tokens', 'max_output_tokens'];
/** Anthropic's least `budget_tokens`. */
const LEAST_THINKING = 1024;
const THINKING_BUDGET = 16_000;
const REFUSES =
  /unsupported|not? support|n't support|only supported|deprecated|unrecognized|unknown|not permitted|this model/i;

/**
 * Settings that tune an answer without changing what it must hold, with the words by which providers name them. Any
 * other, such as `tools` or `response_format`, is never dropped: the request goes to a model that takes it.
 */
const TUNING: [path: string, named: RegExp][] = [
  ['temperature', /temperature/],
  ['top_p', /top_p/],
  ['top_k', /top_k/],
  ['presence_penalty', /presence_?penalty/i],
  ['frequency_penalty', /frequency_?penalty/i],
  ['reasoning_effort', /reasoning.?effort/i],
  ['reasoning.summary', /reasoning.summary/],
  ['reasoning.context', /reasoning.context/],
  ['reasoning.effort', /reasoning.effort/],
  ['reasoning', /\breasoning\b/],
  ['output_config.effort', /\beffort\b/],
  ['verbosity', /verbosity/],
  ['text.verbosity', /verbosity/],
  ['context_management', /context.management/],
  ['prompt_cache_retention', /prompt_cache_retention/],
  ['service_tier', /service_tier/],
  ['speed', /\bspeed\b/],
  ['thinking', /thinking/],
];

function valueAt(body: Json, path: string): Json {
  return path.split('.').reduce((value, key) => value?.[key], body);
}

/** Anthropic refuses to clear old thinking in a request that has thinking off. */
export function withoutThinking({ context_management: management }: Json): Json {
  const edits = listOf(management?.edits).filter((edit) => !String(edit?.type).startsWith('clear_thinking'));
  const changed = management && { context_management: edits.length > 0 ? { ...management, edits } : undefined };
  return { thinking: undefined, ...changed };
}

function without(body: Json, path: string): Json {
  if (path === 'thinking') return withoutThinking(body);
  const [key = '', inner] = path.split('.');
  return { [key]: inner && { ...body[key], [inner]: undefined } };
}

/** It applies only to the value that was refused, as the model may take others. */
function whenSetAs(body: Json, path: string, verb: string, changes: Amendment['changes']): Amendment {
  const refused = JSON.stringify(valueAt(body, path));
  return {
    name: `${verb} ${path} ${refused}`,
    scope: 'model',
    changes: (each) => (JSON.stringify(valueAt(each, path)) === refused ? changes(each) : {}),
  };
}

/** A budget must lie below the output limit. */
function withThinkingBudget(body: Json, wanted: number, limit: number): Json {
  const budget = wanted < limit ? wanted : Math.floor(limit / 2);
  if (!(budget >= LEAST_THINKING)) return withoutThinking(body);
  return { thinking: { ...body.thinking, type: 'enabled', budget_tokens: budget } };
}

/** As in "max_tokens: 128000 > 64000", "supports at most 16384 completion tokens" or "the valid range is [1, 8192]". */
const lowerOutputLimit: AmendmentRule = (complaint, body) => {
  const key = OUTPUT_LIMITS.find((each) => typeof body[each] === 'number');
  if (!key || !/max.?(completion.|output.)?tokens/i.test(complaint) || /context/i.test(complaint)) return undefined;
  const [, digits = '', thousands] =
    /(?:\d > |at most |<= ?|less than or equal to |between \d and |not exceed |limit of |maximum(?: allowed)?(?: value)? (?:is|of) |\[\d, ?)`?(\d{1,3}(?:[,_]\d{3})+\b|\d+)(k\b)?/i.exec(
      complaint,
    ) ?? [];
  const most = Number(digits.replace(/\D/g, '')) * (thousands ? 1000 : 1);
  if (!(most > 0)) return undefined;
  const changes = (each: Json): Json => {
    if (!(each[key] > most)) return {};
    const budget = each.thinking?.budget_tokens;
    return { [key]: most, ...(budget >= most && withThinkingBudget(each, budget, most)) };
  };
  return { name: `lower ${key} to ${most}`, scope: 'model', changes };
};

/** OpenAI's newer models take only `max_completion_tokens`, and some compatible servers only `max_tokens`. */
const renameOutputLimit: AmendmentRule = (complaint, body) => {
  const [from, to] =
    'max_completion_tokens' in body ? ['max_completion_tokens', 'max_tokens'] : ['max_tokens', 'max_completion_tokens'];
  if (!complaint.includes('max_completion_tokens') || !REFUSES.test(complaint)) return undefined;
  const changes = (each: Json): Json => (from in each ? { [from]: undefined, [to]: each[to] ?? each[from] } : {});
  return { name: `rename ${from}`, scope: 'model', changes };
};

/** Claude's older models think only within a budget, and the newer ones only adaptively. */
const changeThinkingMode: AmendmentRule = (complaint, body) => {
  const { type } = body.thinking ?? {};
  if (!/adaptive/i.test(complaint)) return undefined;
  if (type === 'adaptive') {
    return whenSetAs(body, 'thinking.type', 'replace', (each) =>
      withThinkingBudget(each, THINKING_BUDGET, each.max_tokens),
    );
  }
  if (type !== 'enabled') return undefined;
  return whenSetAs(body, 'thinking.type', 'replace', ({ thinking }) => ({
    thinking: { ...thinking, type: 'adaptive', budget_tokens: undefined },
  }));
};

const dropTuning: AmendmentRule = (complaint, body) => {
  if (!REFUSES.test(complaint)) return undefined;
  const [path] = TUNING.find(([each, named]) => valueAt(body, each) !== undefined && named.test(complaint)) ?? [];
  return path === undefined ? undefined : whenSetAs(body, path, 'drop', (each) => without(each, path));
};

export const PARAMETER_RULES = [lowerOutputLimit, renameOutputLimit, changeThinkingMode, dropTuning];
