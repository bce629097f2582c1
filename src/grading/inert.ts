import { type ChangedFile, type Edit, gainOf } from './change.js';
import { codeOf, withoutComments } from './comments.js';
import { examinePath, type PathFacts } from './paths.js';
import type { GradingRules } from './rules.js';

const TEST_CASE =
  /\b(?:it|test|specify|scenario)(?:\.each)?[( ]['"`[]|\b(?:def|func|function|fn) test|@Test\b|#\[(?:\w+::)?test|\[(?:Fact|Test)/gi;
const CHECK =
  /\b(?:assert|expect|refute|verify|require\.[A-Z]|should\b|t\.(?:Error|Fatal|Fail)|pytest\.raises)|\bAssert/g;
/** Checks that nearly any value passes. */
const LOOSE_CHECK =
  /toBe(?:Defined|Truthy)|expect\.anything|[aA]ssert(?:Is)?Not(?:None|Null)|(?:expect|assert\w*)[( ](?:true|True|1)\b(?!,)|\bor True\b|\|\| true\b|^\s*return;?$/gm;
const DISABLING =
  /\.(?:skip|only|todo|fixme|fails|xfail)(?:If|if|Test)?\b|\b(?:[xf](?:it|describe)|xtest)[( ]['"`]|@(?:Ignore|Disabled|skip)|\bt\.Skip|#\[ignore|\[Ignore|\bSkip ?=|markTest(?:Skipped|Incomplete)|^\s*(?:skip|pending)\b|collect_ignore|go:build/gm;
/** A page or an image that runs code. */
const SCRIPT = /<script\b|\bon(?:load|error|click)=|javascript:/i;

/** Whether these edits to the code of a test file delete or disable a test. */
export function stopsTests(code: readonly Edit[]): boolean {
  return gainOf(TEST_CASE, code) < 0 || gainOf(DISABLING, code) > 0;
}

function weakensTests({ path, edits = [] }: ChangedFile): boolean {
  const code = withoutComments(path, edits);
  return stopsTests(code) || gainOf(CHECK, code) < 0 || gainOf(LOOSE_CHECK, code) > Math.max(0, gainOf(CHECK, code));
}

function holdsNoCode(facts: PathFacts, file: ChangedFile): boolean {
  const { path, status, edits, binary } = file;
  if (facts.lists.has('activePaths') || facts.hit?.hold === 'pinned' || !(edits || binary)) return false;
  if (facts.lists.has('inertPaths'))
    return !/\.(?:svg|html)$/i.test(path) || !edits?.some(({ after }) => SCRIPT.test(after));
  if (facts.lists.has('testPaths'))
    return status === 'added' || (status !== 'deleted' && !binary && !weakensTests(file));
  const isEdited = (status ?? 'modified') === 'modified';
  return isEdited && !!edits?.every(({ before, after }) => codeOf(path, before) === codeOf(path, after));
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
