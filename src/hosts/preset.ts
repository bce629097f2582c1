import type { Usage } from '../routing/usage.js';
import type { Site } from './install/installer.js';

/** What one line of an agent's output says. */
export interface AgentEvent {
  /** One more model call, or several: what the agent says that they cost, or their tokens. */
  costUsd?: number;
  usage?: Usage;
  /** The tokens are those of several calls. */
  summed?: boolean;
  answer?: string;
  /** The state that the agent is now in. An error can still be followed by a retry that works. */
  state?: 'working' | 'done' | 'out-of-money' | { error: string };
}

/** How `run` starts a host with no person present, and reads what it prints. */
export interface Preset {
  program: string;
  /** The prompt goes to stdin. `allowance` is the most that this call may spend, in USD. */
  args(model: string, allowance: number): string[];
  /** The arguments that load the guard. Without them, the host's install must load in a copy of the project. */
  guardArgs?(site: Site & { watch: boolean }): Promise<string[]> | string[];
  read(event: never): AgentEvent | undefined;
}
