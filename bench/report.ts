import { statSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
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

console.log(
  '| ledger | `report` (s) | × only parsing it (target ≤ 2) | peak MB (target < 300) | page (KB) | opens in (s) |',
);
console.log('|---|---:|---:|---:|---:|---:|');
for (const [calls, tasks] of [
  [100_000, 1000],
  [1_000_000, 10_000],
  [1_000_000, 1_000_000],
]) {
  const folder = scratchFolder();
  writeCalls(folder, calls, tasks);
  const floor = timeNode(['-e', PARSE_ONLY], folder) / 1000;
  const { seconds, megabytes } = costOf(['report'], folder, undefined, 1);
  const file = join(folder, 'tiergate-report.html');
  const cells = [
    `${calls.toLocaleString('en-US')} calls, ${calls === tasks ? 'each its own task' : 'in long tasks'}`,
    seconds.toFixed(2),
    (seconds / floor).toFixed(2),
    megabytes.toFixed(0),
    (statSync(file).size / 1024).toFixed(0),
    await secondsToOpen(folder, file),
  ];
  console.log(`| ${cells.join(' | ')} |`);
}
