// A hook call as a whole process, against `node -e 0`. Run: npx tsx bench/hook.ts
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { appendLedger } from '../src/storage/ledger.js';
import { CLI, compareWithBareNode, scratchFolder, type TimedCommand, timeNode } from './support/commands.js';

const LEDGER_ENTRIES = 100_000;

const EVENTS = {
  prompt: { hook_event_name: 'UserPromptSubmit', prompt: '修复首页的 typo, and tidy the footer' },
  write: { hook_event_name: 'PreToolUse', tool_name: 'Edit', tool_input: { file_path: 'src/footer.ts' } },
  command: { hook_event_name: 'PreToolUse', tool_name: 'Bash', tool_input: { command: 'npm test 2>&1 | tail -20' } },
  'tool result': { hook_event_name: 'PostToolUse', tool_name: 'Bash', tool_response: { stdout: 'ok\n'.repeat(2000) } },
};

/** Each round begins with a prompt, so each is a new task, and its write is stored. */
function callsIn(setting: string, prepare?: (project: string) => void): TimedCommand[] {
  const cwd = scratchFolder();
  mkdirSync(join(cwd, '.git'));
  prepare?.(cwd);
  return Object.entries(EVENTS).map(([name, event]) => ({
    name: `hook: ${name}, ${setting}`,
    args: ['hook', 'claude-code'],
    cwd,
    input: JSON.stringify({ session_id: 'bench', cwd, tool_use_id: 'call', ...event }),
    target: 2,
  }));
}

function withLongLedger(project: string): void {
  timeNode([CLI, 'init'], project);
  const entry = {
    at: Date.now(),
    host: 'claude-code',
    session: 'old',
    task: 'old',
    tier: 'T1',
    kind: 'finish',
    outcome: 'done',
  };
  appendLedger(join(project, '.tiergate/state/local'), 'guard', Array(LEDGER_ENTRIES).fill(entry));
}

compareWithBareNode([...callsIn('built-in policy'), ...callsIn('own policy, 100,000 ledger entries', withLongLedger)]);
