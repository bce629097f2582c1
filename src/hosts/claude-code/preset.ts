import { join } from 'node:path';
import { InputError } from '../../problems.js';
import { absoluteProgram, HOOK_PROGRAM } from '../install/hook-command.js';
import { hooksSwitchedOff } from '../install/hook-installer.js';
import { commandsOf } from '../install/hook-settings.js';
import type { AgentEvent, Preset } from '../preset.js';
import { hookEntries, installedEntries, loadedFiles } from './install.js';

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
  // The copy lacks `settings.local.json`. Claude Code runs a handler once, however many settings name it.
  guardArgs(site) {
    const off = !site.watch && hooksSwitchedOff(loadedFiles(site));
    if (off) throw new InputError({ cause: `this project is guarded, but ${off}` });
    const installed = installedEntries({ ...site, user: true }) ?? installedEntries(site);
    const fits =
      installed && commandsOf(installed.PreToolUse).some((command) => command.endsWith('--watch') === site.watch);
    return [
      '--settings',
      JSON.stringify({
        hooks: fits ? installed : hookEntries(absoluteProgram(join(site.dist, HOOK_PROGRAM)), site.watch),
      }),
    ];
  },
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
