// A hook call as a whole process, against `node -e 0`. Run: npx tsx bench/hook.ts
import { spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { appendLedger } from '../src/storage/ledger.js';

const CLI = resolve('dist/cli.js');
const RUNS = 31;
const TARGET = 2;
const LEDGER_ENTRIES = 100_000;

function timed(cwd: string, args: string[], input = ''): number {
  const start = performance.now();
  const { status, stdout, stderr } = spawnSync(process.execPath, args, { cwd, input, env: { HOME: cwd } });
  const elapsed = performance.now() - start;
  if (status !== 0 || stdout.includes('could not run')) throw new Error(`${args.join(' ')} failed: ${stdout}${stderr}`);
  return elapsed;
}

function median(values: number[]): number {
  return values.toSorted((a, b) => a - b)[values.length >> 1] ?? Number.NaN;
}

const EVENTS: Record<string, (run: number) => object> = {
  prompt: (run) => ({
    hook_event_name: 'UserPromptSubmit',
    prompt: `修复首页第 ${run} 行的 typo, and tidy the footer`,
  }),
  write: (run) => ({
    hook_event_name: 'PreToolUse',
    tool_name: 'Edit',
    tool_input: { file_path: `src/part${run}.ts` },
  }),
  command: () => ({
    hook_event_name: 'PreToolUse',
    tool_name: 'Bash',
    tool_input: { command: 'npm test 2>&1 | tail -20' },
  }),
  'tool result': () => ({
    hook_event_name: 'PostToolUse',
    tool_name: 'Bash',
    tool_response: { stdout: 'ok\n'.repeat(2000) },
  }),
};

function withLongLedger(project: string): void {
  timed(project, [CLI, 'init']);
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

const SETTINGS: Record<string, (project: string) => void> = {
  'built-in policy': () => {},
  'own policy, 100,000 ledger entries': withLongLedger,
};

console.log(
  '| project | event | hook (ms) | `node -e 0` (ms) | ratio | target |\n| --- | --- | --- | --- | --- | --- |',
);
for (const [setting, prepare] of Object.entries(SETTINGS)) {
  const cwd = mkdtempSync(join(tmpdir(), 'tiergate-bench-'));
  mkdirSync(join(cwd, '.git'));
  prepare(cwd);
  for (const [name, eventOf] of Object.entries(EVENTS)) {
    // The two alternate, so that a change in the machine's load reaches both.
    const pairs = Array.from({ length: RUNS }, (_, run) => {
      const input = JSON.stringify({ session_id: 'bench', cwd, tool_use_id: `call-${run}`, ...eventOf(run) });
      return { floor: timed(cwd, ['-e', '0']), hook: timed(cwd, [CLI, 'hook', 'claude-code'], input) };
    });
    const [hook, floor] = [median(pairs.map((pair) => pair.hook)), median(pairs.map((pair) => pair.floor))];
    console.log(
      `| ${setting} | ${name} | ${hook.toFixed(0)} | ${floor.toFixed(0)} | ${(hook / floor).toFixed(2)}× | ≤ ${TARGET}× |`,
    );
  }
  rmSync(cwd, { recursive: true });
}
