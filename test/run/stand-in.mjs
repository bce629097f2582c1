// An agent that follows a script: for each step, a list of what to do on its first, second, … call.
import { spawn } from 'node:child_process';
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
if (move.hang) {
  const stubborn = "process.on('SIGTERM', () => {}); setTimeout(() => {}, 60000)";
  pids.push(spawn(process.execPath, ['-e', stubborn], { detached: move.hang === 'detached', stdio: 'ignore' }).pid);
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
  mkdirSync(dirname(path), { recursive: true });
  if (content === null) rmSync(path);
  else writeFileSync(path, content);
}
for (const [path, content] of Object.entries(move.append ?? {})) appendFileSync(path, content);
for (const line of [move.say ?? []].flat()) console.log(typeof line === 'string' ? line : JSON.stringify(line));
if (move.hang) await sleep(60_000);
process.exitCode = move.exit ?? 0;
