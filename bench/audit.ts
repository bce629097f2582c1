import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { archive, CAUGHT, CLEAN, GOALS, messages, team } from '../test/audit/records.js';
import { CLI, scratchFolder, timeNode } from './support/commands.js';
import { type Cost, costOf, printScaling } from './support/peak.js';

const TIERS = Object.keys(GOALS);
const INBOX = messages(
  25,
  '阶段完成，测试通过。The change is ready for review; see the task output for details. '.repeat(4),
);

function write(folder: string, files: Record<string, string>): void {
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), text);
  }
}

function newProject(): string {
  const folder = scratchFolder();
  timeNode([CLI, 'init'], folder);
  return folder;
}

/** Half of the files are one long chain of suites that is in use, and half are dead roles with their suites. */
function policyCosts(files: number): Cost[] {
  const root = join(newProject(), '.tiergate');
  const suite = (includes: string): string => `description: A suite.\nincludes: [${includes}]\n`;
  const fill = (): void => {
    for (let index = 0; index < files / 2; index++)
      write(root, { [`suites/live-${index}.yaml`]: suite(index > 0 ? `live-${index - 1}` : '') });
    for (let index = 0; index < files / 4; index++) {
      write(root, {
        [`roles/dead-${index}.yaml`]: `description: A role.\nkind: work\nprompt: Work.\nsuites: [dead-${index}]\n`,
        [`suites/dead-${index}.yaml`]: suite(`dead-${(index + 1) % (files / 4)}`),
      });
    }
    write(root, { 'suites/browse.yaml': suite(`live-${files / 2 - 1}`) });
  };
  return [costOf(['audit'], root, fill), costOf(['audit', '--prune'], root, fill)];
}

/** A hundred runs to a workspace, and a hundred messages to a run, in four inboxes. */
function runCosts(runs: number): Cost[] {
  const folder = newProject();
  for (let index = 0; index < runs; index++) {
    const [workspace, id] = [join(folder, `work/${Math.floor(index / 100)}`), `team-${index}`];
    write(workspace, archive(team(id, TIERS[index % 4], index % 5 === 0 ? CAUGHT : CLEAN)));
    for (const name of ['captain', 'engineer', 'reviewer', 'verifier'])
      write(workspace, { [`.agent-teams/archive/${id}/inbox/${name}.jsonl`]: INBOX });
  }
  return [
    ['runs', 'work'],
    ['runs', 'work', '--json'],
    ['audit', '--runs', 'work'],
  ].map((args) => costOf(args, folder, undefined, 1));
}

const names = [
  '`audit`, 1,000 policy files',
  '`audit --prune`, 500 of them dead',
  '`runs`, 10,000 runs and a million messages',
  '`runs --json`, the same',
  '`audit --runs`, the same',
];
const [tenth, full] = [0.1, 1].map((size) => [...policyCosts(1000 * size), ...runCosts(10_000 * size)]);
printScaling(names.map((name, index) => [name, tenth[index], full[index]]));
