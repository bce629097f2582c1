import type { AgentEvent, Preset } from '../preset.js';

interface ClaudeEvent {
  type?: string;
  subtype?: string;
  is_error?: boolean;
  result?: string;
  errors?: string[];
  total_cost_usd?: number;
}

export const preset: Preset = {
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
