// A hook call as a whole process, against `node -e 0`. Run: npx tsx bench/hook.ts
import { execFileSync } from 'node:child_process';
import { appendFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { appendLedger } from '../src/storage/ledger.js';
import { claudeCode, code, jsonl } from '../test/replay/transcripts.js';
import { CLI, median, scratchFolder, timeNode } from './support/commands.js';

const LEDGER_ENTRIES = 100_000;
const ROUNDS = 21;
const ONE_STEP = jsonl(claudeCode().tool(1, 'Read', {}), claudeCode().result(1, code(300)));

const EVENTS = {
  prompt: { hook_event_name: 'UserPromptSubmit', prompt: '修复首页的 typo, and tidy the footer' },
  write: { hook_event_name: 'PreToolUse', tool_name: 'Edit', tool_input: { file_path: 'src/footer.ts' } },
  command: { hook_event_name: 'PreToolUse', tool_name: 'Bash', tool_input: { command: 'npm test 2>&1 | tail -20' } },
  'tool result': { hook_event_name: 'PostToolUse', tool_name: 'Bash', tool_response: { stdout: 'ok\n'.repeat(2000) } },
};

function printRatios(setting: string, prepare?: (project: string) => void): void {
  const cwd = scratchFolder();
  execFileSync('git', ['init', '--quiet'], { cwd });
  writeFileSync(join(cwd, 'package.json'), JSON.stringify({ scripts: { test: 'vitest run' } }));
  prepare?.(cwd);
  const transcript_path = join(cwd, '.git/transcript.jsonl');
  const time = (event: object): number => {
    // The guard reads what the transcript has gained, to keep the task's budget.
    appendFileSync(transcript_path, ONE_STEP);
    const input = JSON.stringify({ session_id: 's', cwd, transcript_path, tool_use_id: 'call', ...event });
    return timeNode([CLI, 'hook', 'claude-code'], cwd, input);
  };
  // Each round is a whole turn, so each is a new task and its write is stored. Taking turns spreads the noise.
  const rounds = Array.from({ length: ROUNDS }, () => {
    const times = Object.values(EVENTS).map((event) => [timeNode(['-e', '0'], cwd), time(event)]);
    time({ hook_event_name: 'Stop' });
    return times;
  });
  for (const [row, name] of Object.keys(EVENTS).entries()) {
    const [floor = 0, call = 0] = [0, 1].map((column) => median(rounds.map((round) => round[row]?.[column] ?? 0)));
    console.log(`| ${name}, ${setting} | ${floor.toFixed(0)} | ${(call / floor).toFixed(2)} | ≤ 2 |`);
  }
}

console.log('| event | `node -e 0` (ms) | × `node -e 0` | target |\n|---|---:|---:|---:|');
printRatios('built-in policy');
printRatios('own policy, 100,000 ledger entries', (project) => {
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
});
