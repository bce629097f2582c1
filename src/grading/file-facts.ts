import { type ChangedFile, changedLines, gainOf } from './change.js';
import { withoutComments } from './comments.js';
import { findContentHits } from './content.js';
import { isInert } from './inert.js';
import { examinePath } from './paths.js';
import type { GradingRules } from './rules.js';
import { type FileFacts, wholeSpan } from './task.js';
import { stopsTests } from './weakened-tests.js';

/** The head of a function, a method or a class in the common languages. */
const DEFINITION = new RegExp(
  [
    String.raw`^[ \t]{0,12}(?:(?:export|default|pub|async|static|public|private|protected) ){0,3}(?:def|func|function|fn|fun|class|interface) `,
    String.raw`^[ \t]{0,12}(?:public|private|protected|async) [^=(\n]{1,120}\(`,
    String.raw`^(?:export )?const \w+ = (?:async )?\(`,
  ].join('|'),
  'gm',
);

/** All that settling needs of one change to a file. None of the file's text is kept. */
export function examineFile(rules: GradingRules, file: ChangedFile): FileFacts {
  const { path, from, edits, binary } = file;
  const facts: FileFacts = { path, ...(from !== undefined && { from }), inert: isInert(rules, file), hits: [] };
  const { lists, isSource } = examinePath(rules, path);
  // An attribute or one NUL makes git call any file binary, so binary code is unseen, not small.
  if ((binary && facts.inert) || lists.has('generatedPaths')) return { ...facts, lines: 0 };
  if (!edits) return { ...facts, lines: file.lines, unseen: true };
  if (facts.inert) return { ...facts, lines: changedLines(edits).size };
  const code = withoutComments(path, edits);
  const lines = changedLines(code);
  // A manifest only names the libraries that other files use.
  const isWhole = file.status === 'added' && !lists.has('activePaths');
  const hits = isSource ? findContentHits(rules, path, lines.text, isWhole) : [];
  const wasTest = examinePath(rules, from ?? path).lists.has('testPaths');
  if (wasTest && stopsTests(file, code))
    hits.push({ ...wholeSpan(path), tier: 'T2', kind: 'content', rule: 'a deleted or disabled test', pack: 'tests' });
  return { ...facts, lines: lines.size, definitions: gainOf(DEFINITION, code), hits };
}
