// Measures the CPU time of a whole `run` whose agent adds one line, in a repository of 9,000 files of 10 kB.
// Usage: tsx bench/run.ts [CLI]
import { execSync } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { CLI, median, scratchFolder } from './support/commands.js';

const FILES = 9000;
const [project, home] = [scratchFolder(), scratchFolder()];
const env = { PATH: process.env.PATH, HOME: home, NODE: process.execPath, CLI: process.argv[2] ?? CLI };
const shell = (command: string): string => execSync(command, { cwd: project, env, stdio: 'pipe' }).toString();

for (let at = 0; at < FILES; at++) {
  mkdirSync(join(project, `part-${at % 300}`), { recursive: true });
  writeFileSync(join(project, `part-${at % 300}`, `${at}.txt`), randomBytes(5000).toString('hex'));
}
writeFileSync(join(project, 'notes.txt'), 'start\n');
shell(
  'git init -q && git add . && git -c gc.auto=0 -c user.name=a -c user.email=a@localhost commit -qm first && git gc -q',
);

/** The last line of the shell's `times` is the user and system time of its children. */
function cpuSeconds(): number {
  const run = `"$NODE" "$CLI" run "fix the typo in notes.txt" --check true --agent "sh -c 'echo more >> notes.txt'"`;
  const line = shell(`${run} && times`).trim().split('\n').at(-1) ?? '';
  return [...line.matchAll(/(\d+)m([\d.]+)s/g)].reduce((total, [, m, s]) => total + Number(m) * 60 + Number(s), 0);
}

console.log(`run, ${FILES} files: ${median([1, 2, 3].map(cpuSeconds)).toFixed(1)} s of CPU`);
