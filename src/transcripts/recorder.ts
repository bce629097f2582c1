import type { GuardEvent } from '../guard/events.js';
import { tokensOf } from '../routing/spend.js';
import type { MeteredCall, RecordedCall, RecordedTurn } from './recording.js';

export interface Header {
  id: string;
  project: string;
  /** For a subagent, the session that started it. */
  parent?: string;
}

export interface TimedCall extends RecordedCall {
  id: string;
  at: number;
  /** What a subagent was told to do. Its own file starts with the same words. */
  brief?: string;
}

type Prompt = Omit<RecordedTurn, 'calls' | 'modelCalls' | 'context'>;

/** Hosts write one response as several rows, of which the early ones hold a placeholder for the output. */
export function largestOfEach<Call extends MeteredCall>(calls: Call[]): Call[] {
  const largest = new Map<string, Call>();
  for (const call of calls) {
    const earlier = largest.get(call.id);
    if (!earlier || tokensOf(call.usage) >= tokensOf(earlier.usage)) largest.set(call.id, call);
  }
  return [...largest.values()].filter(({ usage }) => tokensOf(usage) > 0);
}

/** Collects what one transcript file holds, as a host's reader finds it. */
export class Recorder {
  header: Header | undefined;
  readonly prompts: Prompt[] = [];
  /** Each with the index of the prompt before it, as times in one file may be equal or missing. */
  readonly calls: (TimedCall & { turn: number })[] = [];
  readonly modelCalls: (MeteredCall & { turn: number })[] = [];
  private at = 0;

  /** What is noted next happened at this time, given as ISO text or as epoch milliseconds. */
  setTime(time: unknown): void {
    this.at = (typeof time === 'string' ? Date.parse(time) : Number(time)) || this.at;
  }

  /** Only the first one counts: `cwd` follows the agent's `cd`, and a fork repeats the header of its origin. */
  open({ id, project, parent }: Partial<Record<keyof Header, unknown>>): void {
    if (this.header || typeof id !== 'string' || typeof project !== 'string') return;
    this.header = { id, project, parent: typeof parent === 'string' ? parent : undefined };
  }

  prompt(prompt: string, planning = false): void {
    this.prompts.push({ prompt, planning, at: this.at });
  }

  /** Adds to what is known of the turn in progress. */
  note(facts: Partial<Prompt>): void {
    Object.assign(this.prompts.at(-1) ?? {}, facts);
  }

  call(id: string, events: GuardEvent[], details: Omit<TimedCall, 'id' | 'at' | 'events'> = {}): void {
    this.calls.push({ id, events, at: this.at, turn: this.prompts.length - 1, ...details });
  }

  /** The same id may be given again, as a response grows. */
  modelCall({ id, model, usage, usd, by }: Pick<MeteredCall, 'id' | 'model' | 'usage' | 'usd' | 'by'>): void {
    this.modelCalls.push({ id, model, usage, usd, by, at: this.at, turn: this.prompts.length - 1 });
  }
}
