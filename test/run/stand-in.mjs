// An agent that follows a script: for each step, a list of what to do on its first, second, … call.
import { spawn, spawnSync } from 'node:child_process';
import { appendFileSync, existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';

const { HOME: home, TIERGATE_STEP: step, TIERGATE_GEAR: gear, TIERGATE_MODEL: model } = process.env;
const read = (file) => (existsSync(file) ? readFileSync(file, 'utf8') : undefined);
const log = join(home, 'calls.jsonl');
const earlier = (read(log) ?? '').split('\n').filter((line) => line && JSON.parse(line).step === step).length;
const moves = [JSON.parse(read(join(home, 'script.json')))[step] ?? {}].flat();
const move = moves[Math.min(earlier, moves.length - 1)];

const pids = [process.pid];
if (move.hang || move.daemons) {
  // Both ignore SIGTERM. One clears its environment; the other leaves the group and loses its parent.
  const stubborn = "trap '' TERM; sleep 60";
  pids.push(spawn('/bin/sh', ['-c', stubborn], { detached: Boolean(move.hang), stdio: 'ignore', env: {} }).pid);
  const orphan = spawnSync('/bin/sh', ['-c', `(${stubborn}) >/dev/null 2>&1 & echo $!`], { detached: true });
  pids.push(Number(orphan.stdout));
}

/** Puts a write to Tiergate's guard, as a host does before the tool runs. */
function isAllowed(path) {
  const event = { hook_event_name: 'PreToolUse', session_id: step, cwd: process.cwd(), tool_use_id: path };
  const write = { tool_name: 'Write', tool_input: { file_path: path }, permission_mode: 'bypassPermissions' };
  const input = JSON.stringify({ ...event, ...write });
  const { status, stdout } = spawnSync(process.execPath, [move.guard, 'hook', 'claude-code'], { input });
  return status === 0 && !/"(deny|ask)"/.test(stdout);
}

const call = {
  step,
  gear,
  model,
  pids,
  args: process.argv.slice(2),
  stdin: readFileSync(0, 'utf8'),
  saw: read('answer.txt'),
};
appendFileSync(log, `${JSON.stringify({ ...call, cwd: process.cwd() })}\n`);

for (const [path, content] of Object.entries(move.write ?? {})) {
  if (move.guard && !isAllowed(path)) break;
  mkdirSync(dirname(path), { recursive: true });
  if (content === null) rmSync(path);
  else writeFileSync(path, content);
}
for (const [path, content] of Object.entries(move.append ?? {})) appendFileSync(path, content);
if (move.shell) spawnSync(move.shell, { shell: true, stdio: 'ignore' });
if (move.killed) process.kill(process.pid, 'SIGKILL');
for (const line of [move.say ?? []].flat()) console.log(typeof line === 'string' ? line : JSON.stringify(line));
if (move.hang) await sleep(60_000);
process.exit(move.exit ?? 0);
