import { NOTHING_SPENT, type Spent, spentOf } from '../routing/budget.js';
import type { ModelsFile } from '../routing/models.schema.js';
import { costUsd } from '../routing/pricing.js';
import { estimateTokens, tokensOfValue } from '../routing/tokens.js';
import { addUsage, NO_USAGE, type Usage } from '../routing/usage.js';
import type { Attempt } from './attempt.js';
import type { Model } from './fleet.js';
import type { ModelRequest } from './request.js';

/** What the attempts of one call used, discarded ones included. */
export class Bill {
  readonly lines: { model: Model; usage: Usage; usd?: number }[] = [];
  usage = NO_USAGE;
  usd: number | undefined;
  estimated = false;

  constructor(private readonly prices: ModelsFile['prices']) {}

  /** Returns what the attempt cost. */
  add(attempt: Attempt, request: ModelRequest): Spent {
    const usage = this.#usageOf(attempt, request);
    if (!usage) return NOTHING_SPENT;
    const usd = costUsd(usage, attempt.model.name, this.prices, Date.now());
    this.lines.push({ model: attempt.model, usage, usd });
    this.usage = addUsage(this.usage, usage);
    if (usd !== undefined) this.usd = (this.usd ?? 0) + usd;
    return spentOf({ usage, usd: usd ?? 0 });
  }

  /** A stream that broke was paid for all the same, though its counts never came. */
  #usageOf(attempt: Attempt, request: ModelRequest): Usage | undefined {
    const { answer } = attempt;
    if (!answer || (answer.usage && answer.ending) || attempt.firstTokenMs === undefined) return answer?.usage;
    this.estimated = true;
    const written = estimateTokens(attempt.text + answer.toolCalls.map((call) => call.arguments ?? '').join(''));
    const known = answer.usage ?? { ...NO_USAGE, input: tokensOfValue(request.body.parseWhole()) };
    return { ...known, output: Math.max(known.output, written) };
  }
}
