import { recordOf, TIERS, type Tier, tierRank } from '../tiers.js';
import { explainGrade } from './explain.js';
import { gradeChange, type TaskWithDiff } from './finished.js';
import { gradeTask } from './grade.js';
import type { GradingRules } from './rules.js';
import { type Suggestion, suggestTerms } from './suggest.js';
import type { Grade } from './task.js';

/** A task with the range of tiers that are right for it. With one right tier, `min` and `max` are the same. */
export interface LabelledTask extends TaskWithDiff {
  min: Tier;
  max: Tier;
  line: number;
  lang?: string | undefined;
  source?: string | undefined;
}

export interface Share {
  count: number;
  total: number;
  /** `null` when no task is of the kind that the measure is about. */
  rate: number | null;
}

export interface Graded {
  task: LabelledTask;
  grade: Grade;
}

type Test = (task: LabelledTask, tier: Tier) => boolean;

/** For each measure: the tasks that it is about, and those among them that it counts. */
const MEASURES = {
  silentMiss: [({ min }) => min === 'T3', (_, tier) => tier <= 'T1'],
  t3Found: [({ min }) => min === 'T3', (_, tier) => tier === 'T3'],
  falseT3: [({ max }) => max <= 'T1', (_, tier) => tier === 'T3'],
  keptLight: [({ max }) => max <= 'T1', (_, tier) => tier <= 'T1'],
  t2Reviewed: [({ min }) => min === 'T2', (_, tier) => tier >= 'T2'],
  exact: [() => true, ({ min, max }, tier) => min <= tier && tier <= max],
  tooLow: [() => true, ({ min }, tier) => tier < min],
  tooHigh: [() => true, ({ max }, tier) => tier > max],
} satisfies Record<string, [Test, Test]>;

export type MeasureName = keyof typeof MEASURES;
export type Measures = Record<MeasureName, Share>;

export interface Miss {
  line: number;
  text: string;
  expected: Tier;
  graded: Tier;
  why: string;
}

export interface Score {
  rows: number;
  /** With each task's paths and commands. */
  measures: Measures;
  textAlone: Measures;
  /** How many tasks of each label got each grade. */
  confusion: Record<Tier, Record<Tier, number>>;
  byLanguage: Record<string, Measures>;
  bySource: Record<string, Measures>;
  /** Worst first. */
  misses: Miss[];
  suggestions: Suggestion[];
}

export function shareOf(count: number, total: number): Share {
  return { count, total, rate: total > 0 ? count / total : null };
}

export function measure(graded: readonly Graded[]): Measures {
  return recordOf(Object.keys(MEASURES) as MeasureName[], (name) => {
    const [isAbout, isCounted]: [Test, Test] = MEASURES[name];
    const about = graded.filter(({ task, grade }) => isAbout(task, grade.tier));
    const count = about.filter(({ task, grade }) => isCounted(task, grade.tier)).length;
    return shareOf(count, about.length);
  });
}

function measureBy(graded: readonly Graded[], field: 'lang' | 'source'): Record<string, Measures> {
  const groups = new Map<string, Graded[]>();
  for (const row of graded) {
    const name = row.task[field];
    if (name !== undefined) (groups.get(name) ?? groups.set(name, []).get(name))?.push(row);
  }
  return recordOf([...groups.keys()].sort(), (name) => measure(groups.get(name) ?? []));
}

/** The right tier that is nearest to the grade. */
function expectedTier({ task: { min, max }, grade: { tier } }: Graded): Tier {
  if (tier < min) return min;
  return tier > max ? max : tier;
}

/** Heavy work with no review is worst, then asking a person for nothing, then the rest by distance. */
function severity({ expected, graded }: Miss): number {
  const distance = tierRank(expected) - tierRank(graded);
  if (expected === 'T3' && graded <= 'T1') return 20 + distance;
  if (graded === 'T3' && expected <= 'T1') return 10 - distance;
  return distance > 0 ? 3 + distance : -distance;
}

function missesOf(graded: readonly Graded[]): Miss[] {
  return graded
    .filter((row) => expectedTier(row) !== row.grade.tier)
    .map((row) => {
      const { task, grade } = row;
      return {
        line: task.line,
        text: task.text,
        expected: expectedTier(row),
        graded: grade.tier,
        why: explainGrade(grade),
      };
    })
    .sort((a, b) => severity(b) - severity(a));
}

export function scoreTasks(rules: GradingRules, tasks: readonly LabelledTask[]): Score {
  const graded = tasks.map((task) => ({ task, grade: gradeChange(rules, task) }));
  const byText = tasks.map((task) => ({ task, grade: gradeTask(rules, { text: task.text }) }));
  const confusion = recordOf(TIERS, () => recordOf(TIERS, () => 0));
  for (const row of graded) confusion[expectedTier(row)][row.grade.tier]++;
  return {
    rows: tasks.length,
    measures: measure(graded),
    textAlone: measure(byText),
    confusion,
    byLanguage: measureBy(graded, 'lang'),
    bySource: measureBy(graded, 'source'),
    misses: missesOf(graded),
    suggestions: suggestTerms(byText.map(({ task, grade }) => ({ ...task, graded: grade.tier }))),
  };
}
