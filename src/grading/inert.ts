import type { ChangedFile } from './change.js';
import { codeOf, withoutComments } from './comments.js';
import { examinePath, type PathFacts } from './paths.js';
import type { GradingRules } from './rules.js';
import { weakensTests } from './weakened-tests.js';

const SCRIPT = /<script\b|\bon(?:load|error|click)=|javascript:/i;
const CODE_SAMPLE = /```[\s\S]*?(?:```|$)/g;

/** Whether this text makes a page or an image run code. */
function runsCode(path: string, text: string): boolean {
  if (/\.mdx$/i.test(path)) return /^export |<script\b/m.test(text.replace(CODE_SAMPLE, ''));
  return /\.(?:svg|html)$/i.test(path) && SCRIPT.test(text);
}

function holdsNoCode({ lists, hit }: PathFacts, file: ChangedFile): boolean {
  const { path, status = 'modified', edits, binary } = file;
  if (lists.has('activePaths') || hit?.hold === 'pinned') return false;
  if (!edits) return !!binary && (lists.has('inertPaths') || (lists.has('testPaths') && status === 'added'));
  if (lists.has('inertPaths')) return !edits.some(({ after }) => runsCode(path, after));
  if (lists.has('testPaths'))
    return status === 'added' || (status !== 'deleted' && !weakensTests(file, withoutComments(path, edits)));
  return status === 'modified' && edits.every(({ before, after }) => codeOf(path, before) === codeOf(path, after));
}

/** Whether a change is to docs, comments, tests, styles, images or translations alone, whatever its size. */
export function isInert(rules: GradingRules, file: ChangedFile): boolean {
  const facts = examinePath(rules, file.path);
  if (file.from === undefined) return holdsNoCode(facts, file);
  // Code that is renamed to a doc, or a test that is renamed to anything else, no longer runs.
  const earlier = examinePath(rules, file.from);
  const staysTest = earlier.lists.has('testPaths') === facts.lists.has('testPaths');
  return staysTest && holdsNoCode(facts, file) && holdsNoCode(earlier, file);
}
