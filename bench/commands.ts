import { readdirSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { CLI, compareWithBareNode, scratchFolder, timeNode } from './support/commands.js';

function initialised(ownTerms?: string): string {
  const folder = scratchFolder();
  timeNode([CLI, 'init'], folder);
  if (ownTerms) writeFileSync(join(folder, '.tiergate/orchestration/vocabulary/team.yaml'), ownTerms);
  timeNode([CLI, 'compose', ...(ownTerms ? ['--target', 'dsh'] : [])], folder);
  return folder;
}

const TASK = '不改数据库，重构订单列表页';
const [empty, plain] = [scratchFolder(), initialised()];
const extended = initialised('T3:\n  acts: [炼丹, reflash]\n');

function forgetSnapshot(): void {
  rmSync(join(extended, '.tiergate/state/local'), { recursive: true, force: true });
}

function forgetAll(): void {
  forgetSnapshot();
  const scripts = join(dirname(CLI), 'cli');
  for (const name of readdirSync(scripts)) if (name.endsWith('.cache')) rmSync(join(scripts, name));
}

const WHOLE_POLICY = Object.entries({ compose: 6, 'verify-tiers': 5 });

compareWithBareNode([
  { name: '`grade`, built-in policy', args: ['grade', TASK], cwd: empty, target: 2.5 },
  { name: '`grade`, own policy', args: ['grade', TASK], cwd: extended, target: 2.5 },
  { name: '`plan`', args: ['plan', TASK], cwd: extended },
  { name: '`grade`, first call after a policy edit', args: ['grade', TASK], cwd: extended, prepare: forgetSnapshot },
  ...WHOLE_POLICY.flatMap(([command, target]) => [
    { name: `\`${command}\`, after \`init\``, args: [command], cwd: plain, target },
    { name: `\`${command}\`, with own keywords and the DSH patch`, args: [command], cwd: extended, target },
  ]),
]);
compareWithBareNode(
  WHOLE_POLICY.map(([command, target]) => ({
    name: `\`${command}\`, first call after an install, which stores the bytecode`,
    args: [command],
    cwd: plain,
    prepare: forgetAll,
    target,
  })),
);
