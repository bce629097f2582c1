import type { BreakerState } from '../routing/breaker.js';
import type { FaultKind } from '../routing/faults.js';
import type { WireName } from '../routing/models.schema.js';
import type { Usage } from '../routing/usage.js';
import type { Gear, Tier } from '../tiers.js';
import type { Skip } from './picker.js';

/**
 * - `ok`: a whole answer.
 * - `rejected`: the request itself was at fault, and the error was passed on.
 * - `failed`: no model answered.
 * - `paused`: the task may not go on for now.
 * - `incomplete`: a stream broke after content had reached the client.
 * - `cancelled`: the client hung up.
 */
export type CallOutcome = 'ok' | 'rejected' | 'failed' | 'paused' | 'incomplete' | 'cancelled';

/** One for every call, written when it ends. It holds no prompt or answer text. */
export interface CallEntry {
  kind: 'call';
  at: number;
  id: string;
  /** `x-tiergate-task`, the host's session id, or a hash. Text from the client: escape it. */
  task: string;
  /** The provider's id for the answer, which some hosts also keep in their transcripts. */
  answer?: string;
  wire: WireName;
  tier: Tier;
  taskType: string;
  score: number;
  /** The gear that the rules chose, and the rule that chose it. */
  chosen: Gear;
  rule: string;
  /** The gear of the last model tried. The call was escalated when `chosen` is fast and this is slow. */
  gear: Gear;
  /** The last model tried, as `provider/model`; absent when none was. */
  model?: string;
  outcome: CallOutcome;
  /** Present when a fault, a breaker or a limit kept the first-choice model from answering at the first try. */
  degraded?: true;
  /** Each failed attempt, in order. */
  faults?: { model: string; fault: FaultKind }[];
  /** The models that were passed over, and why. */
  skipped?: { model: string; cause: Skip['cause'] }[];
  /** The code of the gateway's own error, when no model could take the request. */
  refused?: string;
  /** Milliseconds spent choosing the gear, and then on models (retries and their waits included). */
  decisionMs: number;
  modelMs: number;
  /** Milliseconds from the last attempt's start to its first token, or to its whole answer when not streamed. */
  firstTokenMs?: number;
  /** Summed over all attempts, discarded answers included. */
  usage: Usage;
  /** Present when a provider gave no counts, as after a broken stream, so that some were estimated from the text. */
  estimated?: true;
  /** Absent when no model that was used has a known price. */
  usd?: number;
}

/** Written when a model's breaker changes state. */
export interface BreakerEntry {
  kind: 'breaker';
  at: number;
  /** `provider/model` */
  model: string;
  state: BreakerState;
}

/** Written when a request is turned away before it becomes a call, as for a missing key or an unknown model. */
export interface RefusalEntry {
  kind: 'refusal';
  at: number;
  wire: WireName;
  /** The code of the error that the client got. */
  code: string;
}

/** What the `gateway` ledger stream holds. */
export type GatewayEntry = CallEntry | BreakerEntry | RefusalEntry;
