// Times `scan` on a repository of 50,000 files, which are copies of this project's own source.
import { spawnSync } from 'node:child_process';
import { copyFileSync, mkdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { listFolder } from '../src/storage/folder.js';
import { CLI, median, scratchFolder, timeNode } from './support/commands.js';

const FILES = 50_000;
const root = fileURLToPath(new URL('..', import.meta.url));
const sources = listFolder(root, 'src', { followLinks: false }).filter((path) => !path.includes('/generated/'));
const folder = scratchFolder();

for (let at = 0; at < FILES; at++) {
  const source = sources[at % sources.length] as string;
  const copy = join(folder, `package-${Math.floor(at / sources.length)}`, source);
  mkdirSync(dirname(copy), { recursive: true });
  copyFileSync(join(root, source), copy);
}
spawnSync('git', ['init', '--quiet'], { cwd: folder });

const seconds = median([1, 2, 3].map(() => timeNode([CLI, 'scan'], folder))) / 1000;
console.log(`scan, ${FILES} files: ${seconds.toFixed(1)} s (target: under 5 s)`);
