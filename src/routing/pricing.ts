import { calcPrice, type ModelPrice } from '@pydantic/genai-prices';
import type { Price } from './models.schema.js';
import { NEWER_MODELS } from './newer-models.js';
import { type Spend, spendOf, tokensOf } from './spend.js';
import { NO_USAGE, type Usage } from './usage.js';

const MILLION = 1e6;
const MINUTE_MS = 60_000;

/** A look-up costs a tenth of all the gateway's work on a call, and a list price changes only on the minute. */
const lookups = new Map<string, { minute: number; entry?: ModelPrice }>();

function listEntry(model: string, at: number): ModelPrice | undefined {
  const minute = Math.floor(at / MINUTE_MS);
  const last = lookups.get(model);
  if (last?.minute === minute) return last.entry;
  const entry = calcPrice({}, model, { timestamp: new Date(at) })?.model_price ?? NEWER_MODELS.get(model)?.prices;
  lookups.set(model, { minute, entry });
  return entry;
}

function listedPrice(model: string, promptTokens: number, at: number): Price | undefined {
  const entry = listEntry(model, at);
  const rate = (name: string): number | undefined => {
    const given = entry?.[name];
    if (typeof given !== 'object') return given;
    return given.tiers.findLast(({ start }) => promptTokens > start)?.price ?? given.base;
  };
  const [input = 0, output = 0] = [rate('input_mtok'), rate('output_mtok')];
  return (
    entry && {
      input,
      output,
      cacheRead: rate('cache_read_mtok'),
      cacheWrite: rate('cache_write_mtok'),
      cacheWriteHourly: rate('cache_write_1h_mtok'),
    }
  );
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
  promptTokens = usage.input + usage.cacheRead + usage.cacheWrite,
): number | undefined {
  const { input, output, cacheRead, cacheWrite, cacheWriteHourly = 0 } = usage;
  const price = Object.hasOwn(prices, model) ? prices[model] : listedPrice(model, promptTokens, at);
  if (!price) return undefined;
  const writing = price.cacheWrite ?? price.input;
  const written = (cacheWrite - cacheWriteHourly) * writing + cacheWriteHourly * (price.cacheWriteHourly ?? writing);
  const cached = cacheRead * (price.cacheRead ?? price.input) + written;
  return (input * price.input + output * price.output + cached) / MILLION;
}

/** What is known of one call, or of several that an agent reported as one. */
export interface UnpricedCall {
  model: string;
  at: number;
  usage?: Usage;
  /** The tokens are those of several calls, so they do not show that any one prompt was long. */
  summed?: boolean;
  /** What the host itself reckoned. */
  usd?: number;
}

/** The user's own price comes first, then the host's figure, then the list price. */
export function priceCall(
  { model, at, usage = NO_USAGE, usd, summed }: UnpricedCall,
  prices: Readonly<Record<string, Price>>,
): Spend {
  // Some hosts name a model as provider/id.
  const id = Object.hasOwn(prices, model) ? model : model.replace(/^[^/]+\//, '');
  const trustsHost = tokensOf(usage) === 0 || (usd !== undefined && !Object.hasOwn(prices, id));
  return spendOf({ usage, usd: trustsHost ? usd : costUsd(usage, id, prices, at, summed ? 0 : undefined) });
}

/** The context window of a well-known model. */
export function listedWindow(model: string): number | undefined {
  return calcPrice({}, model)?.model.context_window ?? NEWER_MODELS.get(model)?.window;
}
