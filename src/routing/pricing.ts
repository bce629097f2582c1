import { calcPrice } from '@pydantic/genai-prices';
import type { Price } from './models.schema.js';
import type { Usage } from './usage.js';

const MILLION = 1e6;

/**
 * What one call cost in US dollars, or undefined for a model with no known price. `prices` are the user's own, from
 * the models file. List prices change with the date, the hour and the prompt's size, so price each call by itself.
 */
export function costUsd(
  usage: Usage,
  model: string,
  prices: Readonly<Record<string, Price>>,
  at: number,
): number | undefined {
  const { input, output, cacheRead, cacheWrite } = usage;
  const own = Object.hasOwn(prices, model) ? prices[model] : undefined;
  if (own) {
    const cached = cacheRead * (own.cacheRead ?? own.input) + cacheWrite * (own.cacheWrite ?? own.input);
    return (input * own.input + output * own.output + cached) / MILLION;
  }
  const tokens = {
    input_tokens: input + cacheRead + cacheWrite,
    cache_read_tokens: cacheRead,
    cache_write_tokens: cacheWrite,
    output_tokens: output,
  };
  return calcPrice(tokens, model, { timestamp: new Date(at) })?.total_price;
}

/** The context window of a well-known model. */
export function listedWindow(model: string): number | undefined {
  return calcPrice({}, model)?.model.context_window;
}
