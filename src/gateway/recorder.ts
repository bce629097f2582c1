import type { Logger } from 'pino';
import type { BreakerState } from '../routing/breaker.js';
import type { ModelsFile, WireName } from '../routing/models.schema.js';
import { appendLedger } from '../storage/ledger.js';
import { archiveLedger } from '../storage/ledger-archive.js';
import { MEBIBYTE } from '../storage/text.js';
import type { Bill } from './bill.js';
import type { CallEntry, GatewayEntry } from './ledger-entries.js';
import { Metrics } from './metrics.js';
import type { Refusal } from './wires/wire.js';

const FLUSH_MS = 100;
const RETRY_MS = 5000;
const ARCHIVE_EVERY_MS = 60_000;
const MOST_UNWRITTEN = 50_000;

/** Every call goes to the metrics and the ledger. The log takes each troubled call, and a sample of the rest. */
export class CallRecorder {
  readonly metrics = new Metrics();
  #unwritten: GatewayEntry[] = [];
  #timer: NodeJS.Timeout | undefined;
  #archiving: Promise<void> | undefined;
  #archivedAt = 0;

  constructor(
    readonly log: Logger,
    private readonly settings: ModelsFile['gateway'],
    /** Absent when no ledger is kept. */
    private readonly localDir: string | undefined,
  ) {}

  recordCall(entry: CallEntry, bill: Bill, reason: string): void {
    this.metrics.count(entry, bill);
    this.#append(entry);
    const troubled = entry.outcome !== 'ok' || entry.degraded || entry.faults;
    if (!troubled && Math.random() >= this.settings.logShare) return;
    const { kind, at, ...fields } = entry;
    this.log[troubled ? 'warn' : 'info']({ ...fields, reason }, 'call');
  }

  recordRefusal(wire: WireName, { status, code }: Refusal): void {
    this.#append({ kind: 'refusal', at: Date.now(), wire, code });
    this.log.warn({ wire, status, code }, 'refused');
  }

  recordBreaker(model: string, state: BreakerState): void {
    this.#append({ kind: 'breaker', at: Date.now(), model, state });
    this.log.warn({ model, state }, 'breaker');
  }

  async close(): Promise<void> {
    this.#flush();
    clearTimeout(this.#timer);
    if (this.#unwritten.length > 0) this.log.error({ entries: this.#unwritten.length }, 'ledger entries were lost');
    await this.#archiving;
  }

  #append(entry: GatewayEntry): void {
    if (!this.localDir) return;
    if (this.#unwritten.length < MOST_UNWRITTEN) this.#unwritten.push(entry);
    else this.metrics.unrecorded.inc();
    this.#timer ??= setTimeout(() => this.#flush(), FLUSH_MS);
  }

  #flush(): void {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    if (!this.localDir || this.#unwritten.length === 0) return;
    try {
      appendLedger(this.localDir, 'gateway', this.#unwritten);
      this.#unwritten = [];
      if (Date.now() - this.#archivedAt > ARCHIVE_EVERY_MS) this.#archiving ??= this.#archive(this.localDir);
    } catch (error) {
      const details = { cause: (error as Error).message, entries: this.#unwritten.length };
      this.log.error(details, 'cannot write the ledger; its entries wait in memory');
      this.#timer = setTimeout(() => this.#flush(), RETRY_MS).unref();
    }
  }

  async #archive(localDir: string): Promise<void> {
    this.#archivedAt = Date.now();
    try {
      const files = await archiveLedger(localDir, 'gateway', this.settings.ledgerKeepMiB * MEBIBYTE);
      if (files.length > 0) this.log.info({ files }, 'old ledger files were archived');
    } catch (error) {
      this.log.error({ cause: (error as Error).message }, 'cannot archive old ledger files');
    }
    this.#archiving = undefined;
  }
}
