import { CONTENT_RULES } from '../grading/content-rules.js';
import { examineFile } from '../grading/file-facts.js';
import { examinePath, type PathFacts } from '../grading/paths.js';
import type { GradingRules } from '../grading/rules.js';
import type { Hit } from '../grading/task.js';
import { anyOf } from '../patterns/any-of.js';
import type { ScannedProject } from './project.js';
import { entryFor, type Proposal } from './proposal.js';

/** A source file, with the hit that its name gives. */
export interface SourceFile extends Pick<PathFacts, 'hit'> {
  path: string;
  proposal?: Proposal;
}

const SENSITIVE = CONTENT_RULES.filter(({ strength }) => strength === 'strong' || strength === 'use');
const sensitivePatterns = (ignoreCase: boolean): RegExp[] =>
  SENSITIVE.map(({ pattern }) => pattern).filter((pattern) => pattern.ignoreCase === ignoreCase);
/**
 * Most files match no rule even with their comments in. Joined patterns find that out in a third of the time, the more
 * so as they pass over spaces and the middle of words.
 */
const ANY_SENSITIVE = [
  new RegExp(`(?<![a-z])(?=\\S)(?:${anyOf('', ...sensitivePatterns(false)).source})`, 'm'),
  anyOf('im', ...sensitivePatterns(true)),
];
/** Settings and SQL can be heavy and hold no sign, so only a program's name is ever called misleading. */
const PROGRAM = /\.([cm]?[jt]sx?|py|rb|go|rs|java|kt|cs|php|swift|scala|dart|exs?)$/i;
/** The notice of a generator, or a line that only a minifier would write. */
const GENERATED = /@generated|do not edit|auto-?generated|^.{1000}/im;
/** Often the helpers of tests, but also a `test` command. So it is graded as code, and no raise is proposed for it. */
const NAMED_FOR_TESTS = /(?:^|\/)test(?:s|ing|[-_]?(?:util|helper|case)s?)?\.\w+$/i;
const HEADER_LENGTH = 1200;

/** The signs in a file, found as if the file were new in a diff. */
function signsIn(rules: GradingRules, path: string, text: string): Hit[] {
  return examineFile(rules, { path, status: 'added', edits: [{ before: '', after: text }] }).hits;
}

function raiseFor(rules: GradingRules, path: string, text: string): Proposal | undefined {
  if (NAMED_FOR_TESTS.test(path) || !ANY_SENSITIVE.some((pattern) => pattern.test(text))) return undefined;
  const signs = signsIn(rules, path, text).flatMap(({ rule, hold }) => (hold === 'weak' ? [] : rule));
  const found = SENSITIVE.filter(({ name }) => signs.includes(name)).map(
    ({ name, pattern }) => `${name} (line ${text.slice(0, text.search(pattern)).split('\n').length})`,
  );
  if (found.length === 0) return undefined;
  return { effect: 'raise', list: ['T3', 'weakPaths'], entry: entryFor(path), evidence: `holds ${found.join(', ')}` };
}

function loweringFor(rules: GradingRules, { text: path, rule }: Hit, text: string): Proposal | undefined {
  const [word = ''] = /[a-z\d]+/.exec(rule) ?? [];
  const saysIt = text
    .replace(/^(package|namespace) .*/m, '')
    .toLowerCase()
    .includes(word);
  if (saysIt || signsIn(rules, path, text).length > 0) return undefined;
  const evidence = `is T3 for "${rule}" in its name, but holds nothing sensitive`;
  return { effect: 'lowering', list: ['T1', 'paths'], entry: entryFor(path), evidence };
}

function proposalFor(rules: GradingRules, project: ScannedProject, path: string, hit?: Hit): Proposal | undefined {
  if (hit?.tier === 'T3' && !(hit.hold === 'weak' && PROGRAM.test(path))) return undefined;
  // To say that a file holds nothing sensitive, one must have read all of it.
  const text = project.read(path, hit?.tier === 'T3');
  if (!text || GENERATED.test(text.slice(0, HEADER_LENGTH))) return undefined;
  return hit?.tier === 'T3' ? loweringFor(rules, hit, text) : raiseFor(rules, path, text);
}

/** The source files of a project, each with what should change for it. A file that the team has placed is left alone. */
export function examineSources(rules: GradingRules, project: ScannedProject): SourceFile[] {
  return project.paths.flatMap((path) => {
    const { hit, isSource, isPlaced, lists } = examinePath(rules, path);
    if (!isSource || lists.has('generatedPaths')) return [];
    return { path, hit, proposal: isPlaced ? undefined : proposalFor(rules, project, path, hit) };
  });
}
