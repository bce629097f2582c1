import { gradeTask } from '../grading/grade.js';
import { examinePath } from '../grading/paths.js';
import type { GradingRules } from '../grading/rules.js';
import { isKeyword } from '../grading/task.js';
import { PAIR_GAP } from '../grading/text/rules/pairs.js';
import { proposeDeploys } from './deploys.js';
import { examineSources } from './files.js';
import { type FolderTier, listFolderTiers } from './folders.js';
import type { ScannedProject } from './project.js';
import { entryFor, type Proposal } from './proposal.js';

export interface Scan {
  /** How many source files were looked at. */
  files: number;
  folders: FolderTier[];
  proposals: Proposal[];
}

/** A word is a project's everyday word when this share of its commits say it, and at least this many. */
const COMMON_SHARE = 0.2;
const FEWEST_COMMITS = 5;
const OWNERS_FILES = ['.github/CODEOWNERS', 'CODEOWNERS', 'docs/CODEOWNERS', '.gitlab/CODEOWNERS'];
const WATCHFUL_TEAM = /(?<=\s)@[\w./-]*(secur|appsec|payment|billing|dba|infra|sre\b|devops|compliance)[\w-]*/i;

function proposeCommonWords(rules: GradingRules, subjects: readonly string[]): Proposal[] {
  const counts = new Map<string, number>();
  for (const text of subjects) {
    const heavy = gradeTask(rules, { text }).hits.filter((hit) => hit.tier === 'T3' && isKeyword(hit));
    for (const rule of new Set(heavy.map((hit) => hit.rule))) counts.set(rule, (counts.get(rule) ?? 0) + 1);
  }
  return [...counts]
    .filter(([, count]) => count >= Math.max(FEWEST_COMMITS, subjects.length * COMMON_SHARE))
    .map(([entry, count]) => ({
      effect: 'lowering',
      list: entry.includes(PAIR_GAP) ? ['off'] : ['T2', 'subjects'],
      entry,
      evidence: `is a T3 word, and ${count} of the last ${subjects.length} commits say it`,
    }));
}

function proposeOwned(rules: GradingRules, { paths, read }: ScannedProject): Proposal[] {
  const file = OWNERS_FILES.find((path) => paths.includes(path));
  return ((file && read(file, true)?.split('\n')) || []).flatMap((line, index): Proposal[] => {
    const [, path] = /^\s*\/?([^\s#[]\S*)/.exec(line) ?? [];
    const [team] = WATCHFUL_TEAM.exec(line.replace(/#.*/, '').slice(0, 1000)) ?? [];
    if (!path || !team || /^[*/]+$/.test(path)) return [];
    const owned = paths.some((each) => each.startsWith(`${path}/`)) ? `${path}/` : path;
    // In CODEOWNERS, a pattern with no slash before its end applies in every folder.
    const entry = /^\s*\S*\/\S/.test(line) ? entryFor(owned) : entryFor(owned).slice(1);
    const { hit, isPlaced } = examinePath(rules, owned.replace(/\/$/, '/file'));
    if (isPlaced || hit?.tier === 'T3') return [];
    return [{ effect: 'hint', list: ['T3', 'weakPaths'], entry, evidence: `${file}:${index + 1} gives it to ${team}` }];
  });
}

/** Which folders fall in which tier today, and what the policy should say about this project. */
export function scanProject(rules: GradingRules, project: ScannedProject): Scan {
  const files = examineSources(rules, project);
  const proposals = [
    ...proposeDeploys(rules, project),
    ...proposeCommonWords(rules, project.subjects),
    ...files.flatMap(({ proposal }) => proposal ?? []),
    ...proposeOwned(rules, project),
  ];
  return { files: files.length, folders: listFolderTiers(files), proposals };
}
