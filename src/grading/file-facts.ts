import { type ChangedFile, changedLines, type Edit } from './change.js';
import { codeOf } from './comments.js';
import { isInert } from './inert.js';
import { examinePath } from './paths.js';
import type { GradingRules } from './rules.js';
import type { FileFacts } from './task.js';

function sizeOf(edits: readonly Edit[]): number {
  const { added, removed } = changedLines(edits);
  return added.length + removed.length;
}

/** All that settling needs of one change to a file. None of the file's text is kept. */
export function examineFile(rules: GradingRules, file: ChangedFile): FileFacts {
  const { path, from, edits, binary } = file;
  const facts: FileFacts = { path, ...(from !== undefined && { from }), inert: isInert(rules, file), hits: [] };
  if (binary || examinePath(rules, path).lists.has('generatedPaths')) return { ...facts, lines: 0 };
  if (!edits) return { ...facts, lines: file.lines };
  if (facts.inert) return { ...facts, lines: sizeOf(edits) };
  const code = edits.map(({ before, after }) => ({ before: codeOf(path, before), after: codeOf(path, after) }));
  return { ...facts, lines: sizeOf(code) };
}
