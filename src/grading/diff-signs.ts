import { type ChangedFile, changedLines } from './change.js';
import { codeOf } from './comments.js';
import { examinePath } from './paths.js';
import type { GradingRules } from './rules.js';
import { type Hit, wholeSpan } from './task.js';

/** The lines of code that a file gains and loses. It is infinite if neither the lines nor their count are known. */
export function codeSizeOf(rules: GradingRules, { path, edits, lines, binary }: ChangedFile): number {
  if (binary || examinePath(rules, path).lists.has('generatedPaths')) return 0;
  if (!edits) return lines ?? Number.POSITIVE_INFINITY;
  const code = edits.map(({ before, after }) => ({ before: codeOf(path, before), after: codeOf(path, after) }));
  const { added, removed } = changedLines(code);
  return added.length + removed.length;
}

/** What the changed files say by their size. */
export function findDiffHits(rules: GradingRules, files: readonly ChangedFile[]): Hit[] {
  const sizes = files.map((file) => codeSizeOf(rules, file)).filter(Number.isFinite);
  const size = sizes.reduce((sum, each) => sum + each, 0);
  if (size === 0 || size < rules.largeLines) return [];
  return [{ ...wholeSpan(`${size} lines of code`), tier: 'T2', kind: 'size', rule: 'largeLines', pack: 'levels' }];
}
