import type { OpenCodeClient } from './api.js';

/** Long enough to read a question and copy its code. */
const SHOWN_MS = 15_000;
const MOST_SHOWN = 3;

/** OpenCode shows one toast at a time, so a new one repeats those that it would cut short. */
export class Toasts {
  private recent: { text: string; at: number }[] = [];

  constructor(private readonly client: OpenCodeClient) {}

  async show(text: string): Promise<void> {
    const now = Date.now();
    this.recent = [...this.recent.filter(({ at }) => now - at < SHOWN_MS), { text, at: now }].slice(-MOST_SHOWN);
    const message = this.recent.map((each) => each.text).join('\n');
    await this.client.tui.showToast({ body: { message, variant: 'info', duration: SHOWN_MS } });
  }
}
