import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { CLI, compareWithBareNode, scratchFolder, timeNode } from './support/commands.js';

function initialised(ownTerms?: string): string {
  const folder = scratchFolder();
  timeNode([CLI, 'init'], folder);
  if (ownTerms) writeFileSync(join(folder, '.tiergate/orchestration/vocabulary/team.yaml'), ownTerms);
  timeNode([CLI, 'compose', '--target', 'dsh'], folder);
  return folder;
}

const TASK = '不改数据库，重构订单列表页';
const [empty, project] = [scratchFolder(), initialised()];
const extended = initialised('T3:\n  acts: [炼丹, reflash]\n');
const uncached = (cwd: string): { cwd: string; prepare(): void } => ({
  cwd,
  prepare: () => rmSync(join(cwd, '.tiergate/state/local'), { recursive: true, force: true }),
});

compareWithBareNode([
  { name: '`grade`, built-in policy', args: ['grade', TASK], cwd: empty, target: 2.5 },
  { name: '`grade`, own policy', args: ['grade', TASK], cwd: extended, target: 2.5 },
  { name: '`grade`, first call after a policy edit', args: ['grade', TASK], ...uncached(project) },
  { name: '`plan`', args: ['plan', TASK], cwd: extended },
  { name: '`compose`', args: ['compose'], cwd: project, target: 6 },
  { name: '`compose`, with own keywords', args: ['compose'], cwd: extended, target: 6 },
  { name: '`verify-tiers`', args: ['verify-tiers'], cwd: project, target: 6 },
  { name: '`verify-tiers`, with own keywords', args: ['verify-tiers'], cwd: extended, target: 6 },
]);
