import { randomUUID } from 'node:crypto';
import { existsSync } from 'node:fs';
import { readVersioned, writeVersioned } from '../recovery/files/versioned.js';
import type { Spent } from '../routing/budget.js';

interface Entries {
  id: string;
  cost: number;
  /** As a budget counts them. */
  tokens?: number;
  /** What had been spent when the task last stopped at its budget. */
  excused?: Spent;
  steps: Record<string, { value?: unknown }>;
}

/**
 * A task's checkpoint. The task's code always runs from its first line, and a step that is on record returns its
 * recorded value at once; so resuming is running again.
 */
export class Journal {
  private readonly file: string;
  private readonly entries: Entries;

  constructor(file: string) {
    this.file = file;
    this.entries = existsSync(file) ? readVersioned(file, 'journal') : { id: randomUUID(), cost: 0, steps: {} };
  }

  get id(): string {
    return this.entries.id;
  }

  /** USD, with what was spent on steps that did not finish. */
  get cost(): number {
    return this.entries.cost;
  }

  get stepCount(): number {
    return Object.keys(this.entries.steps).length;
  }

  has(key: string): boolean {
    return key in this.entries.steps;
  }

  recorded<Value>(key: string): Value | undefined {
    return this.entries.steps[key]?.value as Value | undefined;
  }

  async step<Value>(key: string, work: () => Value | Promise<Value>): Promise<Value> {
    if (!this.has(key)) {
      const value = await work();
      this.entries.steps[key] = { value };
      this.save();
    }
    return this.recorded(key) as Value;
  }

  get spent(): Spent {
    return { tokens: this.entries.tokens ?? 0, usd: this.entries.cost };
  }

  get excused(): Spent | undefined {
    return this.entries.excused;
  }

  /** When the task is resumed, it has its whole budget again. */
  excuseSpending(): void {
    this.entries.excused = this.spent;
    this.save();
  }

  charge({ tokens, usd }: Spent): void {
    this.entries.tokens = this.spent.tokens + tokens;
    this.entries.cost += usd;
    this.save();
  }

  /** The task will start afresh. What it has cost stays on record. */
  forgetSteps(): void {
    this.entries.steps = {};
    this.save();
  }

  private save(): void {
    writeVersioned(this.file, 'journal', this.entries);
  }
}
