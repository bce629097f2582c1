import type { Dispatcher } from 'undici';
import type { ProviderFault } from '../routing/faults.js';
import type { Headers } from './client.js';

const HIGH_WATER_BYTES = 256 * 1024;
const LINGER_MS = 1000;

export class ExchangeError extends Error {
  constructor(readonly fault: ProviderFault) {
    super(fault.detail);
  }
}

/** One request to a provider, read by pulling. It skips the stream and signal objects of undici's `request`. */
export class Exchange implements Dispatcher.DispatchHandler {
  status = 0;
  headers: Headers = {};
  #controller: Dispatcher.DispatchController | undefined;
  #chunks: Buffer[] = [];
  #bytes = 0;
  #ended = false;
  #error: ExchangeError | undefined;
  #wake: (() => void) | undefined;
  #timer: NodeJS.Timeout | undefined;
  #idleMs: number | undefined;

  /** Fails the exchange after `ms`, whatever arrives in the meantime. */
  setDeadline(ms: number, awaited: string): void {
    this.#startTimer(ms, () => this.fail({ kind: 'timeout', detail: `no ${awaited} in ${Math.round(ms)} ms` }));
    this.#idleMs = undefined;
  }

  /** Replaces the deadline. Only time spent waiting for the provider counts, not time spent on a slow client. */
  setIdleLimit(ms: number): void {
    if (ms === this.#idleMs) return;
    this.#startTimer(ms, () => this.#wake && this.fail({ kind: 'timeout', detail: `silent for ${ms} ms` }));
    this.#idleMs = ms;
  }

  async opened(): Promise<void> {
    while (this.status === 0) await this.#change();
  }

  /** All that has arrived since the last call, or undefined at the end. */
  async next(): Promise<Buffer | undefined> {
    while (this.#bytes === 0 && !this.#ended) await this.#change();
    const chunks = this.#chunks;
    this.#chunks = [];
    this.#bytes = 0;
    if (this.#controller?.paused && !this.#error) this.#controller.resume();
    return chunks.length > 1 ? Buffer.concat(chunks) : chunks[0];
  }

  async whole(maxBytes: number): Promise<Buffer> {
    const chunks: Buffer[] = [];
    let bytes = 0;
    for (let chunk = await this.next(); chunk; chunk = await this.next()) {
      bytes += chunk.length;
      if (bytes > maxBytes) throw this.tooLarge();
      chunks.push(chunk);
    }
    return chunks.length === 1 ? (chunks[0] as Buffer) : Buffer.concat(chunks);
  }

  tooLarge(): ExchangeError {
    return this.fail({ kind: 'server', detail: 'the answer is larger than gateway.maxBodyMiB' });
  }

  fail(fault: ProviderFault): ExchangeError {
    this.#error ??= new ExchangeError(fault);
    clearTimeout(this.#timer);
    if (!this.#ended) this.#controller?.abort(this.#error);
    this.#wake?.();
    return this.#error;
  }

  /** The answer is whole. The response is given a moment to end, so that its connection can be used again. */
  release(): void {
    if (!this.#ended && !this.#error) this.setDeadline(LINGER_MS, 'end');
  }

  onRequestStart(controller: Dispatcher.DispatchController): void {
    this.#controller = controller;
    if (this.#error) controller.abort(this.#error);
  }

  onResponseStart(_: Dispatcher.DispatchController, status: number, headers: Headers): void {
    if (status < 200) return;
    this.status = status;
    this.headers = headers;
    this.#wake?.();
  }

  onResponseData(controller: Dispatcher.DispatchController, chunk: Buffer): void {
    this.#chunks.push(chunk);
    this.#bytes += chunk.length;
    if (this.#bytes > HIGH_WATER_BYTES) controller.pause();
    this.#wake?.();
  }

  onResponseEnd(): void {
    this.#ended = true;
    clearTimeout(this.#timer);
    this.#wake?.();
  }

  /** Only the code is kept: the message can hold the provider's address. */
  onResponseError(_: Dispatcher.DispatchController, error: NodeJS.ErrnoException): void {
    this.fail({ kind: 'connection', detail: `the connection failed (${error.code ?? error.name})` });
  }

  #startTimer(ms: number, onExpiry: () => void): void {
    clearTimeout(this.#timer);
    if (!this.#ended && !this.#error) this.#timer = setTimeout(onExpiry, ms);
  }

  #change(): Promise<void> {
    if (this.#error) throw this.#error;
    if (this.#idleMs) this.#timer?.refresh();
    return new Promise((resolve) => {
      this.#wake = () => {
        this.#wake = undefined;
        resolve();
      };
    });
  }
}
