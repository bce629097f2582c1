import type { GuardEvent } from '../guard/events.js';
import type { TranscriptCall } from '../routing/spend.js';
import type { Tier } from '../tiers.js';

/** One tool call, as the events that the guard would have been given. A read gives none. */
export interface RecordedCall {
  events: GuardEvent[];
  /** The folder that it ran in, if that is not the project. */
  cwd?: string;
  /** The id of the subagent that made the call. */
  by?: string;
  /** The id of the subagent that the call started. */
  started?: string;
}

export interface MeteredCall extends TranscriptCall {
  /** The id of the subagent that made the call. */
  by?: string;
}

/** A person's prompt and all that followed until the next one. */
export interface RecordedTurn {
  prompt: string;
  /** Epoch milliseconds. */
  at: number;
  /** The recording gives no date, so `at` only tells how far apart the turns are. */
  undated?: boolean;
  planning?: boolean;
  /** The person broke in, so the agent never finished. */
  interrupted?: boolean;
  /** The agent's last words. */
  reply?: string;
  /** The tier that the turn should have had, where the recording says so. */
  label?: Tier;
  calls: RecordedCall[];
  modelCalls: MeteredCall[];
  /** The prompt tokens of the turn's first model call. A change of model writes them to the cache again. */
  context: number;
}

export interface RecordedSession {
  id: string;
  host: string;
  /** The folder that the agent worked in. It need not exist on this machine. */
  project: string;
  /** The repository that the session came from, where the recording names one. */
  source?: string;
  turns: RecordedTurn[];
}
