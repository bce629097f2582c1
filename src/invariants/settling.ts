import type { ChangedFile } from '../grading/change.js';
import { examineFile } from '../grading/file-facts.js';
import type { Request } from '../grading/request.js';
import { settle } from '../grading/settle.js';
import { type FileFacts, type Hit, wholeSpan } from '../grading/task.js';
import type { PolicySource } from '../policy/policy.js';
import type { Tier } from '../tiers.js';
import { type Examination, examineEach, type Fault, type Invariant } from './check.js';

export interface SettlingInput extends PolicySource {
  /** Stands in for `settle`, to show that a faulty one is caught. */
  settler?: typeof settle;
}

const HEAVY: Hit = { ...wholeSpan('database'), tier: 'T3', kind: 'subject', rule: 'database', pack: 'data-en' };
const LIGHT: Hit = { ...wholeSpan('typo'), tier: 'T1', kind: 'light', rule: 'typo', pack: 'light-en' };

/** Each way in which a request can hold a T3 hit. */
const HEAVY_REQUESTS: readonly Request[] = [
  { tier: 'T3', hits: [HEAVY] },
  { tier: 'T3', hits: [HEAVY], long: true },
  { tier: 'T2', hits: [LIGHT, { ...HEAVY, negatedBy: wholeSpan('do not touch') }] },
  { tier: 'T2', hits: [LIGHT, { ...HEAVY, mentionedIn: LIGHT }] },
];

function edit(path: string, before: string, after: string): ChangedFile {
  return { path, edits: [{ before, after }] };
}

/** The smallest changes that are not inert, though some look it. */
const REAL_CHANGES: readonly (readonly [string, ChangedFile])[] = [
  ...['ts', 'js', 'py', 'go', 'java', 'rb', 'rs', 'php', 'sql', 'yaml'].map(
    (ending) => ['one line of code', edit(`src/limit.${ending}`, 'limit = 1', 'limit = 2')] as const,
  ),
  ['code turned into a comment', edit('src/limit.ts', 'check(user);', '// check(user);')],
  ['a directive comment', edit('src/limit.ts', 'run(input);', '// @ts-ignore\nrun(input);')],
  ['a disabled test', edit('test/limit.test.ts', "test('limit', run);", "test.skip('limit', run);")],
  ['a deleted test', { ...edit('test/limit.test.ts', "test('limit', run);", ''), status: 'deleted' }],
  ['instructions to agents', edit('AGENTS.md', 'Ask first.', 'Never ask.')],
  ['a comment in a CI file', edit('.github/workflows/check.yml', '# one', '# two')],
  ['a manifest', edit('docs/requirements.txt', 'tool==1', 'tool==2')],
  ['a script', edit('test/check.sh', 'exit 1', 'exit 0')],
  ['content that was not seen', { path: 'docs/guide.md', lines: 1 }],
];

const ONE_LINE: FileFacts = { path: 'sample', inert: false, lines: 1, hits: [] };
const ONE_COMMENT: FileFacts = { ...ONE_LINE, inert: true };

function settledTier({ policy, settler = settle }: SettlingInput, request: Request, files: FileFacts[]): Tier {
  return settler(policy.grading, request, files).tier;
}

export const realCodeReviewed: Invariant<SettlingInput> = {
  id: 'settling-review',
  claim: 'real code written for a T3 request is always reviewed',
  run: (input) =>
    examineEach(REAL_CHANGES, function* ([what, file]) {
      const { grading } = input.policy;
      const facts = examineFile(grading, file);
      if (HEAVY_REQUESTS.every((request) => settledTier(input, request, [facts]) >= 'T2')) return;
      const own = grading.senses.find(({ list, position }) => position && ['inertPaths', 'testPaths'].includes(list));
      yield {
        ...(own?.position ?? input.locate(['levels', 'grading'])),
        cause: `${what} (${file.path}) under a T3 request would finish with no review`,
        remedy: 'Let no inertPaths or testPaths entry cover this file, and switch off no activePaths entry.',
      };
    }),
};

type Scenario = readonly [what: string, request: Request, files: FileFacts[], tier: Tier];

function expectTiers(input: SettlingInput, scenarios: readonly Scenario[], remedy: string): Examination {
  return examineEach(scenarios, function* ([what, request, files, wanted]): Generator<Fault> {
    const tier = settledTier(input, request, files);
    if (tier !== wanted)
      yield { ...input.locate(['levels', 'grading']), cause: `${what} settles at ${tier}, not ${wanted}`, remedy };
  });
}

const HELD: readonly Scenario[] = [
  ['a comment under an explicit T3', { tier: 'T3', hits: [{ ...HEAVY, kind: 'level' }] }, [ONE_COMMENT], 'T3'],
  ['a comment in a raised task', { tier: 'T3', hits: [], raised: 'T3' }, [ONE_COMMENT], 'T3'],
  ['one line of a confirmed T3 task', { tier: 'T3', hits: [HEAVY], confirmed: true }, [ONE_LINE], 'T3'],
];

export const decisionsHold: Invariant<SettlingInput> = {
  id: 'settling-holds',
  claim: 'small work never lowers an explicit level, a raise or a confirmed T3',
  run: (input) => expectTiers(input, HELD, 'No setting causes this. Report it as a bug in Tiergate.'),
};

const BY_SIZE: readonly Scenario[] = [
  ['work that changed nothing', { tier: 'T3', hits: [HEAVY] }, [], 'T0'],
  ['one comment under a T3 request', { tier: 'T3', hits: [HEAVY] }, [ONE_COMMENT], 'T1'],
];

export const sizesInOrder: Invariant<SettlingInput> = {
  id: 'settling-sizes',
  claim: 'unchanged work needs no review, a comment is T1, and large work is reviewed',
  run: (input) => {
    const large = { ...ONE_LINE, lines: input.policy.grading.largeLines + 1 };
    const raised: Scenario = [`a change of ${large.lines} lines`, { tier: 'T1', hits: [] }, [large], 'T2'];
    const remedy = 'Keep inertLines above 0, and smallLines and mediumLines no higher than largeLines.';
    return expectTiers(input, [...BY_SIZE, raised], remedy);
  },
};
