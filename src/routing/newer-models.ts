import type { ModelPrice } from '@pydantic/genai-prices';

// Models that are newer than the price library. Delete a row once the library lists its model. The prices are those in
// the model catalogue of @earendil-works/pi-ai, as of January 2027, in US dollars for a million tokens.

interface ListedModel {
  prices: ModelPrice;
  window?: number;
}

type Rates = [input: number, output: number, cacheRead: number, cacheWrite: number];

const LONG_PROMPT_TOKENS = 272_000;

/** A long prompt costs twice as much, and its answer half as much again. The window is the largest that OpenAI's agent allows. */
function openai([input, output, cacheRead, cacheWrite]: Rates): ListedModel {
  const tiered = (base: number, factor: number): ModelPrice[string] => ({
    base,
    tiers: [{ start: LONG_PROMPT_TOKENS, price: base * factor }],
  });
  const prices = {
    input_mtok: tiered(input, 2),
    output_mtok: tiered(output, 1.5),
    cache_read_mtok: tiered(cacheRead, 2),
    cache_write_mtok: tiered(cacheWrite, 2),
  };
  return { prices, window: 872_000 };
}

/** An hour's cache costs twice the input, as it does for each Claude model that the library lists. */
function anthropic([input, output, cacheRead, cacheWrite]: Rates): ListedModel {
  const prices = {
    input_mtok: input,
    output_mtok: output,
    cache_read_mtok: cacheRead,
    cache_write_mtok: cacheWrite,
    cache_write_1h_mtok: 2 * input,
  };
  return { prices, window: 1_000_000 };
}

export const NEWER_MODELS: ReadonlyMap<string, ListedModel> = new Map([
  ['gpt-6.1-terra', openai([1, 5, 0.05, 1.25])],
  ['gpt-6.2-sol', openai([2, 10, 0.1, 2.5])],
  ['gpt-6.2-astra', openai([8, 40, 0.4, 10])],
  ['gpt-6.3-astra', openai([8, 40, 0.4, 10])],
  ['claude-sonnet-5-6', anthropic([2, 10, 0.1, 2.5])],
  ['claude-opus-5-6', anthropic([4, 20, 0.2, 5])],
  ['claude-fable-5-2', anthropic([8, 40, 0.2, 10])],
]);
