import { Counter, Gauge, Histogram, Registry } from 'prom-client';
import type { BreakerState } from '../routing/breaker.js';
import type { Sharing } from '../storage/shared-state.js';
import type { Bill } from './bill.js';
import type { CallEntry } from './ledger-entries.js';

const BREAKER_LEVELS: Record<BreakerState, number> = { closed: 0, 'half-open': 1, open: 2 };
const TOKEN_KINDS = [
  ['input', 'input'],
  ['output', 'output'],
  ['cacheRead', 'cache_read'],
  ['cacheWrite', 'cache_write'],
] as const;
const MODEL_SECONDS = [0.1, 0.25, 0.5, 1, 2, 3, 5, 10, 30, 60, 120, 300];

interface Naming {
  name: string;
  help: string;
  labelNames: string[];
  registers: Registry[];
}

export interface Vitals {
  breakers: Record<string, BreakerState>;
  sharing: Sharing;
  openCalls: number;
}

/** Prometheus metrics. No label takes text from a client, so their number is bounded by the models file. */
export class Metrics {
  readonly #registry = new Registry();
  readonly #calls = this.#counter('calls_total', 'Calls, by how they ended.', 'tier', 'gear', 'model', 'outcome');
  readonly #escalations = this.#counter('escalations_total', 'Calls that began in the fast gear and ended in slow.');
  readonly #degraded = this.#counter('degraded_total', 'Calls that their first-choice model did not answer at once.');
  readonly #faults = this.#counter('faults_total', 'Failed attempts.', 'model', 'fault');
  readonly #tokens = this.#counter('tokens_total', 'Tokens, of discarded answers too.', 'tier', 'model', 'kind');
  readonly #usd = this.#counter('cost_usd_total', 'US dollars, for models with a known price.', 'tier', 'model');
  readonly unrecorded = this.#counter('ledger_dropped_total', 'Entries that the ledger could not take.');
  readonly #decision = this.#histogram('decision_seconds', 'Time to choose the gear.', [0.0001, 0.001, 0.01, 0.1]);
  readonly #model = this.#histogram('model_seconds', 'Time on models, retries included.', MODEL_SECONDS, 'model');
  readonly #firstToken = this.#histogram('first_token_seconds', 'Time to the first token.', MODEL_SECONDS, 'model');
  readonly #breakers = new Gauge(this.#named('breaker_state', '0 closed, 1 half-open, 2 open.', ['model']));
  readonly #cutOff = new Gauge(this.#named('redis_cut_off', '1 while Redis is configured and does not answer.', []));
  readonly #open = new Gauge(this.#named('open_calls', 'Calls in progress.', []));

  count(entry: CallEntry, bill: Bill): void {
    const { tier, gear, model = 'none', outcome } = entry;
    this.#calls.inc({ tier, gear, model, outcome });
    if (entry.chosen === 'fast' && gear === 'slow') this.#escalations.inc();
    if (entry.degraded) this.#degraded.inc();
    for (const fault of entry.faults ?? []) this.#faults.inc(fault);
    for (const { model: used, usage, usd } of bill.lines) {
      for (const [field, kind] of TOKEN_KINDS) {
        if (usage[field] > 0) this.#tokens.inc({ tier, model: used.id, kind }, usage[field]);
      }
      if (usd) this.#usd.inc({ tier, model: used.id }, usd);
    }
    this.#decision.observe(entry.decisionMs / 1000);
    this.#model.observe({ model }, entry.modelMs / 1000);
    if (entry.firstTokenMs !== undefined) this.#firstToken.observe({ model }, entry.firstTokenMs / 1000);
  }

  render({ breakers, sharing, openCalls }: Vitals): Promise<string> {
    for (const [model, state] of Object.entries(breakers)) this.#breakers.set({ model }, BREAKER_LEVELS[state]);
    this.#cutOff.set(Number(sharing === 'cut-off'));
    this.#open.set(openCalls);
    return this.#registry.metrics();
  }

  #named(name: string, help: string, labelNames: string[]): Naming {
    return { name: `tiergate_${name}`, help, labelNames, registers: [this.#registry] };
  }

  #counter(name: string, help: string, ...labels: string[]): Counter {
    return new Counter(this.#named(name, help, labels));
  }

  #histogram(name: string, help: string, buckets: number[], ...labels: string[]): Histogram {
    return new Histogram({ ...this.#named(name, help, labels), buckets });
  }
}
