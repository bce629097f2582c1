import { execFileSync } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { claudeCode, code, jsonl } from '../test/replay/transcripts.js';
import { scratchFolder, timeNode } from './support/commands.js';
import { costOf } from './support/peak.js';

// Usage: tsx bench/replay.ts [MEGABYTES] [COMMITS]
const [megabytes = 1024, commits = 1000] = process.argv.slice(2).map(Number);

const PROMPTS = [
  'Why does the cart test fail?',
  'Fix the label',
  'Add an export to the orders page',
  'Migrate the orders table',
];
const COMMANDS = [
  'git status --short && git diff --stat',
  'npm test -- cart 2>&1 | tail -40',
  'rg -n "total" src | head',
];
const ONLY_PARSE = `
  const { createReadStream, readdirSync } = require('node:fs');
  (async () => {
    for (const name of readdirSync('sessions'))
      for await (const line of require('node:readline').createInterface({ input: createReadStream('sessions/' + name) }))
        JSON.parse(line);
  })();`;

/** In the proportions of real Claude Code sessions: 12 kB to a call, and 14 calls to a turn, of which 5 are commands and 2 edits. */
function session(index: number): string {
  const envelope = { parentUuid: crypto.randomUUID(), isSidechain: false, userType: 'external', gitBranch: 'main' };
  const c = claudeCode(`session-${index}`, '/home/ann/shop', envelope);
  let time = index * 1000;
  const call = (step: number): object[] => {
    const file_path = `/home/ann/shop/src/part${index % 50}/file${(time + step) % 9}.ts`;
    const [name, input] =
      step % 3 === 0
        ? ['Bash', { command: `${COMMANDS[time % 3]} -n ${time}` }]
        : step % 6 === 4
          ? ['Edit', { file_path, old_string: code(8), new_string: `${code(20)}f(${time});\n` }]
          : ['Read', { file_path }];
    const id = `msg_${++time}`;
    const result = { ...c.result(time, code(180)), toolUseResult: { stdout: code(180) } };
    return [c.text(time, 'Let me look at this. '.repeat(30), 2, id), c.tool(time, name, input, 200, id), result];
  };
  const turn = (prompt: string): object[] => [
    c.user(++time, `${prompt} (${time})`),
    ...Array.from({ length: 14 }, (_, step) => call(step)).flat(),
    c.text(++time, 'That is done.'),
  ];
  return jsonl(PROMPTS.flatMap(turn));
}

function transcriptsRow(): string {
  const folder = scratchFolder();
  mkdirSync(join(folder, 'sessions'));
  for (let [index, bytes] = [0, 0]; bytes < megabytes * 2 ** 20; index++) {
    const text = session(index);
    writeFileSync(join(folder, `sessions/${index}.jsonl`), text);
    bytes += text.length;
  }
  const floor = Math.min(...[1, 2].map(() => timeNode(['-e', ONLY_PARSE], folder))) / 1000;
  return row(`${megabytes} MB of transcripts`, 'parsing their JSON', floor, 2, costOf(['replay', 'sessions'], folder));
}

/** Each commit changes about 40 lines in each of three files. */
function commitsRow(): string {
  const cwd = scratchFolder();
  const env = { PATH: process.env.PATH, HOME: cwd };
  const data = (text: string): string => `data ${text.length}\n${text}\n`;
  const stream = Array.from({ length: commits }, (_, index) => {
    const files = [0, 1, 2].map((part) => {
      const text = code(300).replace(new RegExp(`(v${10 + (index % 19)}\\d) = 1`, 'g'), `$1 = ${index}`);
      return `M 100644 inline src/part${index % 10}/file${(index * 7 + part) % 30}.ts\n${data(text)}`;
    });
    const head = `commit refs/heads/main\ncommitter A <a@example.invalid> ${1.7e9 + index} +0000\n`;
    return head + data(PROMPTS[1 + (index % 3)] ?? '') + files.join('');
  });
  execFileSync('git', ['init', '-qb', 'main'], { cwd, env });
  execFileSync('git', ['fast-import', '--quiet'], { cwd, env, input: stream.join('') });
  const logs = [1, 2].map(() => {
    const started = performance.now();
    execFileSync('git', ['log', '-p'], { cwd, env, maxBuffer: 2 ** 30 });
    return (performance.now() - started) / 1000;
  });
  return row(`${commits} commits`, '`git log -p`', Math.min(...logs), 3, costOf(['replay', '--git', 'HEAD'], cwd));
}

function row(job: string, against: string, floor: number, target: number, cost: ReturnType<typeof costOf>): string {
  const cells = [job, cost.seconds.toFixed(2), `${against}: ${floor.toFixed(2)}`, (cost.seconds / floor).toFixed(2)];
  return `| ${cells.join(' | ')} | ≤ ${target} | ${cost.megabytes.toFixed(0)} |`;
}

console.log(
  '| `replay` of | s | against (s) | ratio | target | peak MB (target < 300) |\n|---|---:|---|---:|---:|---:|',
);
if (megabytes > 0) console.log(transcriptsRow());
if (commits > 0) console.log(commitsRow());
