import { anyOf } from '../patterns/any-of.js';
import { type ChangedFile, type Edit, gainOf } from './change.js';

const TEST_CASE = anyOf(
  'gim',
  /\b(?:it|test|specify|scenario)(?:\.each)?[( ]['"`[]|\b(?:def|func|function|fn) test|\bt\.Run\(/,
  /@(?:Parameterized)?Test\b|#\[(?:\w+::)?test|\[(?:Fact|Theory|Test)|^TEST(?:_[FP])?\(/,
);
const DISABLING = anyOf(
  'gm',
  /\.(?:skip|only|todo|fixme|fails|failing|xfail|runIf)(?:If|if|Test|Unless)?\b|\b(?:[xf](?:it|describe|context)|xtest)[( ]['"`]/,
  /@(?:Ignore|Disabled|skip|tag :skip)|\bt\.Skip|#\[ignore|\[Ignore|\bSkip ?=|\bskip: (?:true|['"])|^\s*(?:skip|pending)\b/,
  /markTest(?:Skipped|Incomplete)|expectedFailure|XCTSkip|GTEST_SKIP|\bDISABLED_|@Test\(enabled ?= ?false|__test__ = False/,
  /collect_ignore|pytest_collection_modifyitems|go:build/,
);
const CHECK =
  /\b(?:assert|expect|refute|verify|require\.[A-Z]|should\b|t\.(?:Error|Fatal|Fail)|pytest\.raises)|\b(?:XCT)?Assert(?!ionError)|\bEXPECT_/g;
/** Checks that one value passes. */
const EXACT_CHECK =
  /(?<!\.not)\.to(?:Be\(|HaveBeenCalledWith|Throw\([^)])|(?<!Not)Equals?\b|_eq(?:ual)?\b|\.to eq|\bassert .{0,200} == /g;
/** Checks that nearly any value passes, and code that keeps a check from running or from failing. */
const LOOSE_CHECK = anyOf(
  'gm',
  /toBe(?:Defined|Truthy)|expect\.any|[aA]ssert(?:Is)?Not(?:None|Null)|(?:expect|assert\w*)[( ](?:true|True|1)\b(?!,)/,
  /\bor True\b|\|\| true\b|\bif \(?[fF]alse\b|^\s*return;?$|\bcatch(?: \(.{0,40}\))? \{\s*\}|\bexcept\b.{0,40}:\s+pass\b/,
);
/** One case of a test that runs over a table. */
const TABLE_ROW = /^[ \t]*[[{(].+[\]})],$/gm;
/** What a runner looks for in the name of a file. */
const TEST_NAME = /(?:^|\/)test[^/]*\.\w+$|(?:[._-](?:test|spec)|Tests?)\.\w+$/;

/** Whether a change to a test file deletes or disables a test. `code` is its edits without their comments. */
export function stopsTests({ path, from = path }: ChangedFile, code: readonly Edit[]): boolean {
  const isHidden = TEST_NAME.test(from) && (!TEST_NAME.test(path) || path.startsWith(`${from}.`));
  return isHidden || gainOf(TEST_CASE, code) < 0 || gainOf(DISABLING, code) > 0;
}

/** Whether the tests of the file catch less after the change than before it. */
export function weakensTests(file: ChangedFile, code: readonly Edit[]): boolean {
  if (stopsTests(file, code) || [CHECK, EXACT_CHECK, TABLE_ROW].some((kind) => gainOf(kind, code) < 0)) return true;
  return gainOf(LOOSE_CHECK, code) > gainOf(CHECK, code);
}
