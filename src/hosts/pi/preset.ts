import { join } from 'node:path';
import type { Usage } from '../../routing/usage.js';
import type { AgentEvent, Preset } from '../preset.js';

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

export const preset: Preset = {
  program: 'pi',
  args: (model) => ['--mode', 'json', '--no-session', '--model', model, '-p'],
  guardArgs: ({ dist, watch }) => ['-e', join(dist, watch ? 'pi-watching.js' : 'pi.js')],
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
