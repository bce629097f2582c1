import { calcPrice, type ModelPrice } from '@pydantic/genai-prices';
import type { Price } from './models.schema.js';
import type { Usage } from './usage.js';

const MILLION = 1e6;
const MINUTE_MS = 60_000;
const MOST_LOOKUPS = 1000;

/** A look-up costs a tenth of all the gateway's work on a call, and a list price changes only on the minute. */
const lookups = new Map<string, ModelPrice | undefined>();

function listEntry(model: string, at: number): ModelPrice | undefined {
  const key = `${Math.floor(at / MINUTE_MS)} ${model}`;
  if (!lookups.has(key)) {
    if (lookups.size >= MOST_LOOKUPS) lookups.clear();
    lookups.set(key, calcPrice({}, model, { timestamp: new Date(at) })?.model_price);
  }
  return lookups.get(key);
}

function listedPrice(model: string, promptTokens: number, at: number): Price | undefined {
  const entry = listEntry(model, at);
  const rate = (name: string): number | undefined => {
    const given = entry?.[`${name}_mtok`];
    if (typeof given !== 'object') return given;
    return given.tiers.findLast(({ start }) => promptTokens > start)?.price ?? given.base;
  };
  const [input = 0, output = 0] = [rate('input'), rate('output')];
  return entry && { input, output, cacheRead: rate('cache_read'), cacheWrite: rate('cache_write') };
}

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
  const price = Object.hasOwn(prices, model) ? prices[model] : listedPrice(model, input + cacheRead + cacheWrite, at);
  if (!price) return undefined;
  const cached = cacheRead * (price.cacheRead ?? price.input) + cacheWrite * (price.cacheWrite ?? price.input);
  return (input * price.input + output * price.output + cached) / MILLION;
}

/** The context window of a well-known model. */
export function listedWindow(model: string): number | undefined {
  return calcPrice({}, model)?.model.context_window;
}
