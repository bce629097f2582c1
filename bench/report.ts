import { statSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { guardTask, START, severities } from '../test/audit/records.js';
import { writeCalls } from '../test/report/activity.js';
import { CHROMIUM, launch } from '../test/report/browser.js';
import { scratchFolder, timeNode } from './support/commands.js';
import { costOf } from './support/peak.js';

const PARSE_ONLY = `const fs = require('fs'), ledger = '.tiergate/state/local/ledger/';
for (const name of fs.readdirSync(ledger)) for (const line of fs.readFileSync(ledger + name, 'utf8').split('\\n')) if (line) JSON.parse(line);`;

async function secondsToOpen(folder: string, file: string): Promise<string> {
  if (!CHROMIUM) return 'no chromium';
  const browser = await launch(folder);
  const page = await browser.newPage();
  await page.goto(pathToFileURL(file).href);
  const ms = await page.evaluate(() => performance.now());
  await browser.close();
  return (ms / 1000).toFixed(2);
}

function writeGuardedTasks(folder: string, tasks: number): void {
  for (let index = 0; index < tasks; index++) {
    const round = { kind: 'round', gate: 'review', verdict: index % 10 ? 'pass' : 'reject', findings: severities() };
    const facts = [
      { kind: 'objection' },
      { kind: 'spawn', work: 'review' },
      round,
      { kind: 'finish', outcome: 'done' },
    ];
    const session = String(index >> 3).padStart(36, '0');
    const transcript = join(folder, 'sessions', `${session}.jsonl`);
    const task = { task: String(index).padStart(36, '0'), session, transcript, at: START + index * 10_000 };
    guardTask(join(folder, '.tiergate/state/local'), task, facts);
  }
}

const LEDGERS: Record<string, (folder: string) => void> = {
  '100,000 calls': (folder) => writeCalls(folder, 100_000, 1000),
  'a million calls': (folder) => writeCalls(folder, 1_000_000, 10_000),
  'a million calls, each its own task': (folder) => writeCalls(folder, 1_000_000, 1_000_000),
  'a million guard entries, of 200,000 tasks': (folder) => writeGuardedTasks(folder, 200_000),
};

console.log('| ledger | `report` (s) | × only parsing it (aim: 2 at a million) | peak MB | page (KB) | opens in (s) |');
console.log('|---|---:|---:|---:|---:|---:|');
for (const [name, write] of Object.entries(LEDGERS)) {
  const folder = scratchFolder();
  write(folder);
  const floor = timeNode(['-e', PARSE_ONLY], folder) / 1000;
  const { seconds, megabytes } = costOf(['report'], folder, undefined, 1);
  const file = join(folder, 'tiergate-report.html');
  const cells = [
    name,
    seconds.toFixed(2),
    (seconds / floor).toFixed(2),
    megabytes.toFixed(0),
    (statSync(file).size / 1024).toFixed(0),
    await secondsToOpen(folder, file),
  ];
  console.log(`| ${cells.join(' | ')} |`);
}
