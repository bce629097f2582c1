import { higherTier, type Tier } from '../tiers.js';
import { findCommandHits } from './commands.js';
import { findPathHits } from './paths.js';
import type { GradingRules } from './rules.js';
import { type Basis, countedTier, type Grade, type Hit, lowered, type Task } from './task.js';
import { examineText } from './text/hits.js';

export type { Grade, Task } from './task.js';

export interface GradeOptions {
  /** The task is known to change something, as at its first write, so it is never T0. */
  changing?: boolean;
}

interface Verdict {
  tier: Tier;
  basis: Basis;
}

/** Hits of these kinds raise a tier and never lower it, so they stay out of the weighing of words. */
const RAISING: Partial<Record<Hit['kind'], Basis>> = {
  level: 'explicit',
  path: 'path',
  breadth: 'path',
  command: 'command',
};

/** The highest live hit wins, but no further than `cap` tiers below the highest of all. */
function weighWords(hits: readonly Hit[], cap: number): Verdict {
  let highest: Tier = 'T0';
  let highestLive: Tier = 'T0';
  let counted: Tier = 'T0';
  for (const hit of hits) {
    if (hit.kind === 'level') continue;
    highest = higherTier(highest, hit.tier);
    if (hit.negatedBy) continue;
    highestLive = higherTier(highestLive, hit.tier);
    counted = higherTier(counted, countedTier(hit));
  }
  if (highest === 'T0') return { tier: 'T1', basis: 'default' };
  if (counted === 'T0') return { tier: highest, basis: 'all-negated' };
  const floor = lowered(highest, cap);
  if (floor > counted) return { tier: floor, basis: 'cap' };
  return { tier: counted, basis: highestLive > counted ? 'mention' : 'keyword' };
}

function findWorkHits(rules: GradingRules, { paths = [], commands = [] }: Task): { hits: Hit[]; changes: boolean } {
  if (paths.length === 0 && commands.length === 0) return { hits: [], changes: false };
  const run = commands.map((command) => findCommandHits(rules, command));
  const written = [...paths, ...run.flatMap(({ writes }) => writes)];
  const hits = [...run.flatMap((command) => command.hits), ...findPathHits(rules, written)];
  return { hits, changes: written.length > 0 || hits.length > 0 };
}

/** Grades a task by its words, the files it writes and the commands it runs. */
export function gradeTask(rules: GradingRules, task: Task, options: GradeOptions = {}): Grade {
  const { hits: textHits, readOnly } = examineText(rules, task.text);
  const work = findWorkHits(rules, task);
  const onlyReads = readOnly && !options.changing && !work.changes;
  let { tier, basis }: Verdict = onlyReads
    ? { tier: 'T0', basis: 'read-only' }
    : weighWords(textHits, rules.demotionCap);
  const hits = work.hits.length > 0 ? textHits.concat(work.hits) : textHits;
  for (const hit of hits) {
    const raising = RAISING[hit.kind];
    if (raising && hit.tier > tier) [tier, basis] = [hit.tier, raising];
  }
  return { tier, basis, hits, needsConfirmation: tier === 'T3' };
}
