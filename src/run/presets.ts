import type { RecoveryFile } from '../recovery/recovery.schema.js';
import type { Usage } from '../routing/usage.js';

export type PresetName = NonNullable<RecoveryFile['agent']>;

/** What one line of an agent's output says. */
export interface AgentEvent {
  /** One more model call, or several: what the agent says that they cost, or their tokens. */
  costUsd?: number;
  usage?: Usage;
  answer?: string;
  /** The state that the agent is now in. An error can still be followed by a retry that works. */
  state?: 'working' | 'done' | 'out-of-money' | { error: string };
}

export interface Preset {
  program: string;
  /** The prompt goes to stdin. `allowance` is the most that this call may spend, in USD. */
  args(model: string, allowance: number): string[];
  read(event: never): AgentEvent | undefined;
}

interface PiEvent {
  type?: string;
  message?: {
    role?: string;
    content?: { type: string; text?: string }[];
    usage?: Usage & { cost?: { total?: number } };
    stopReason?: string;
    errorMessage?: string;
  };
}

const pi: Preset = {
  program: 'pi',
  args: (model) => ['--mode', 'json', '--no-session', '--model', model, '-p'],
  read({ type, message }: PiEvent): AgentEvent | undefined {
    if (type !== 'message_end' || message?.role !== 'assistant') return undefined;
    const { content = [], usage, stopReason, errorMessage } = message;
    // In JSON mode Pi exits with 0 even after a model error, so the last message decides.
    const failed = stopReason === 'error' || stopReason === 'aborted';
    const state = stopReason === 'toolUse' ? 'working' : 'done';
    return {
      usage,
      // Pi says 0 for a model whose price it was never told.
      costUsd: usage?.cost?.total || undefined,
      answer: content.flatMap((part) => (part.type === 'text' ? [part.text] : [])).join('\n'),
      state: failed ? { error: errorMessage ?? stopReason } : state,
    };
  },
};

interface ClaudeEvent {
  type?: string;
  subtype?: string;
  is_error?: boolean;
  result?: string;
  errors?: string[];
  total_cost_usd?: number;
}

const claudeCode: Preset = {
  program: 'claude',
  args: (model, allowance) => [
    ...['-p', '--output-format', 'stream-json', '--verbose', '--permission-mode', 'acceptEdits', '--model', model],
    ...(Number.isFinite(allowance) ? ['--max-budget-usd', allowance.toFixed(6)] : []),
  ],
  read({
    type,
    subtype,
    is_error: failed,
    result,
    errors,
    total_cost_usd: costUsd,
  }: ClaudeEvent): AgentEvent | undefined {
    if (type !== 'result') return undefined;
    if (subtype === 'error_max_budget_usd') return { costUsd, state: 'out-of-money' };
    if (!failed || subtype === 'error_max_turns') return { costUsd, answer: result, state: 'done' };
    return { costUsd, state: { error: result ?? errors?.join('; ') ?? String(subtype) } };
  },
};

interface CodexEvent {
  type?: string;
  item?: { type?: string; text?: string };
  usage?: { input_tokens: number; cached_input_tokens?: number; output_tokens: number };
  error?: { message?: string };
  message?: string;
}

const codex: Preset = {
  program: 'codex',
  args: (model) => ['exec', '--json', '--sandbox', 'workspace-write', '--model', model, '-'],
  read({ type, item, usage, error, message }: CodexEvent): AgentEvent | undefined {
    if (type === 'item.completed' && item?.type === 'agent_message') return { answer: item.text };
    if (type === 'turn.failed' || type === 'error') return { state: { error: error?.message ?? message ?? type } };
    if (type !== 'turn.completed') return undefined;
    const cacheRead = usage?.cached_input_tokens ?? 0;
    return {
      usage: usage && { input: usage.input_tokens - cacheRead, output: usage.output_tokens, cacheRead, cacheWrite: 0 },
      state: 'done',
    };
  },
};

export const PRESETS: Record<PresetName, Preset> = { pi, 'claude-code': claudeCode, codex };

export function isPreset(name: string): name is PresetName {
  return Object.hasOwn(PRESETS, name);
}
