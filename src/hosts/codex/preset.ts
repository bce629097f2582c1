import type { AgentEvent, Preset } from '../preset.js';

interface CodexEvent {
  type?: string;
  item?: { type?: string; text?: string };
  usage?: { input_tokens: number; cached_input_tokens?: number; output_tokens: number };
  error?: { message?: string };
  message?: string;
}

export const preset: Preset = {
  program: 'codex',
  args: (model) => ['exec', '--json', '--sandbox', 'workspace-write', '--model', model, '-'],
  read({ type, item, usage, error, message }: CodexEvent): AgentEvent | undefined {
    if (type === 'item.completed' && item?.type === 'agent_message') return { answer: item.text };
    if (type === 'turn.failed' || type === 'error') return { state: { error: error?.message ?? message ?? type } };
    if (type !== 'turn.completed') return undefined;
    const cacheRead = usage?.cached_input_tokens ?? 0;
    return {
      usage: usage && { input: usage.input_tokens - cacheRead, output: usage.output_tokens, cacheRead, cacheWrite: 0 },
      summed: true,
      state: 'done',
    };
  },
};
