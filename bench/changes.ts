// Measures the settled tier on labelled commits: npx tsx bench/changes.ts FILE [CHECKOUTS]
// FILE has rows {text, diff, tier, lang?, draw?, source?}. CHECKOUTS holds a clone named OWNER+REPO for each source,
// and adds what `scan` would change.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { readLabelledTasks } from '../src/cli/grade/score.js';
import { BUILTIN_POLICY } from '../src/generated/builtin-policy.js';
import { gradeChange } from '../src/grading/finished.js';
import type { GradingRules } from '../src/grading/rules.js';
import { type Graded, type LabelledTask, type MeasureName, measure } from '../src/grading/score.js';
import { fieldsOf } from '../src/json-fields.js';
import { parseWithDefaults, policyFilesOf } from '../src/loading/load.js';
import { formatShare } from '../src/report/score.js';
import { openProject } from '../src/scan/project.js';
import type { Proposal } from '../src/scan/proposal.js';
import { SCAN_FILE, withRaises } from '../src/scan/save.js';
import { scanProject } from '../src/scan/scan.js';

const MEASURES: MeasureName[] = ['silentMiss', 't3Found', 'falseT3', 'keptLight', 't2Reviewed', 'exact'];
const [file, checkouts] = process.argv.slice(2);

function printRow(name: string, graded: readonly Graded[]): void {
  const measures = measure(graded);
  console.log(`| ${name} | ${graded.length} | ${MEASURES.map((each) => formatShare(measures[each])).join(' | ')} |`);
}

function gradeAll(rules: GradingRules, tasks: readonly LabelledTask[]): Graded[] {
  return tasks.map((task) => ({ task, grade: gradeChange(rules, task) }));
}

function rulesWith(proposals: readonly Proposal[]): GradingRules {
  const accepted = proposals.map((proposal) => ({ ...proposal, effect: 'raise' as const }));
  const saved = { path: SCAN_FILE, text: withRaises(undefined, accepted).text };
  return parseWithDefaults([...policyFilesOf({}), saved]).policy.grading;
}

function printScanned(folder: string, tasks: readonly LabelledTask[]): void {
  const projects = [...new Set(tasks.map(({ source = '' }) => source))].flatMap((source) => {
    const checkout = join(folder, source.replace('/', '+'));
    if (!existsSync(checkout)) return [];
    const { proposals } = scanProject(BUILTIN_POLICY.grading, openProject(checkout, checkout));
    return { proposals, own: tasks.filter((task) => task.source === source) };
  });
  const choices = { 'no scan': [], 'scan --write': ['raise'], 'all accepted': ['raise', 'lowering', 'hint'] };
  for (const [name, effects] of Object.entries<string[]>(choices)) {
    const chosen = ({ effect }: Proposal): boolean => effects.includes(effect);
    printRow(
      name,
      projects.flatMap(({ proposals, own }) => gradeAll(rulesWith(proposals.filter(chosen)), own)),
    );
  }
}

if (file === undefined) console.log('Skipped: name a JSONL file of labelled commits with their diffs.');
else {
  const tasks = await readLabelledTasks(file);
  const graded = gradeAll(BUILTIN_POLICY.grading, tasks);
  console.log(`| | commits | ${MEASURES.join(' | ')} |\n|---${'|---:'.repeat(MEASURES.length + 1)}|`);
  printRow('all', graded);
  for (const field of ['lang', 'draw']) {
    const groupOf = ({ task }: Graded): unknown => fieldsOf(task)[field];
    for (const group of new Set(graded.map(groupOf)))
      if (group)
        printRow(
          String(group),
          graded.filter((row) => groupOf(row) === group),
        );
  }
  if (checkouts) printScanned(checkouts, tasks);
}
