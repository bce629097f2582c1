import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { compose } from '../../src/compose.js';
import { soundPolicy } from '../../src/loading/load.js';
import { findCycle } from '../../src/policy/graph.js';
import { InputError } from '../../src/problems.js';
import { BASELINE, LEVELS, lineAt, NEW_DOMAIN, policyFiles, set } from '../support/policy.js';

const SITE = 'domains/site.yaml';
const BUILD = 'orchestration/strategies/build.yaml';
const replace = (from, to) => (text) => text.replace(from, to);

function problemsOf(files) {
  try {
    soundPolicy(files);
  } catch (error) {
    if (error instanceof InputError) return error.problems;
    throw error;
  }
  return [];
}

describe('bad input names the file, the line and the cause', () => {
  test.each([
    [
      'an unknown key',
      SITE,
      replace('guidance:', 'guidence:'),
      'guidence',
      /unknown key "guidence".*Did you mean "guidance"/,
    ],
    ['a wrong type', LEVELS, replace('maxTeam: 4', 'maxTeam: many'), 'many', /must be a whole number, found "many"/],
    ['true for a number', LEVELS, replace('maxTeam: 4', 'maxTeam: true'), 'maxTeam: true', /must be a whole number/],
    ['zero rounds', SITE, set('reviewPolicy', { codeMaxRounds: 0 }), 'codeMaxRounds', /must be >= 1/],
    ['an unknown tier', SITE, set('tier', 'T4'), 'T4', /Use one of: T0, T1, T2, T3/],
    ['a missing key', SITE, set('strategy', undefined), 'description', /lacks "strategy"/],
    ['a blank text', SITE, set('description', ' '), 'description', /description is blank/],
    ['a newer format', LEVELS, set('version', 2), 'version: 2', /version cannot be 2/],
    ['Chinese commas in a list', SITE, (text) => `${text}match: { words: [a、b] }\n`, 'match:', /full-width/],
    ['a number with commas', LEVELS, (text) => text.replace('3000000', '3,000,000'), '3,000', /plain digits/],
    ['a number with a unit', LEVELS, (text) => text.replace('3000000', '3M'), '3M', /plain digits/],
    ['an empty budget', LEVELS, (text) => text.replace('{ tokens: 3000000 }', '{}'), 'budget: {}', /tokens, usd/],
    ['a repeated key', SITE, (text) => `${text}tier: T3\n`, 'tier: T3', /"tier" is given twice/],
    ['a bare glob', SITE, (text) => `${text}id: *.sql\n`, '*.sql', /read as an alias.*in quotes/],
    ['a colon in a text', SITE, (text) => `${text}id: fix: it\n`, 'fix: it', /in quotes/],
    ['a second document', SITE, (text) => `${text}---\nid: x\n`, '---', /second YAML document/],
    ['one name for a list', SITE, set('roles', 'writer'), 'roles', /even with one item/],
    ['no space after a colon', SITE, replace('tier: ', 'tier:'), 'tier:', /space after the colon/],
    ['a full-width space', SITE, replace('tier: ', 'tier:\u3000'), 'tier:', /full-width space/],
    ['a full-width colon', SITE, replace('tier: ', 'tier：'), 'tier：', /full-width colon/],
    ['full-width commas', SITE, replace('researcher, ', 'researcher，'), '，', /full-width punctuation/],
    [
      'a duplicate id',
      'roles/writer.yaml',
      set('id', 'Teacher'),
      'Teacher',
      /duplicate id "Teacher": roles\/teacher.yaml/,
    ],
    [
      'a dangling role',
      SITE,
      replace('reviewer', 'reviewr'),
      'reviewr',
      /unknown role "reviewr".*Did you mean "reviewer"/,
    ],
    ['a built-in name', SITE, set('strategy', 'constructor'), 'constructor', /unknown strategy/],
    ['a dangling step', BUILD, set('steps.4.after', ['chnge']), 'chnge', /unknown step "chnge"/],
    ['a duplicate step', BUILD, set('steps.0.id', 'Review'), 'id: review', /duplicate step id/],
    ['a cycle of steps', BUILD, set('steps.0.after', ['review']), 'answer', /cycle: answer → review → .* → answer/],
    ['a cycle of suites', 'suites/inspect.yaml', set('includes', ['check']), 'includes', /inspect → check → inspect/],
    ['no role for a step', SITE, replace(', reviewer', ''), 'roles', /no role of kind "review"/],
    [
      'a result below a floor',
      SITE,
      set('reviewPolicy', { codeMaxRounds: 1 }),
      'codeMaxRounds',
      /site at T3.*below the floor of 2/,
    ],
    ['a domain with no baseline', 'domains/mobile.yaml', NEW_DOMAIN, 'description', /baseline adopt mobile/],
  ])('%s', (_, file, change, onLine, message) => {
    const files = policyFiles({ [file]: change });
    const [problem] = problemsOf(files);
    expect(`${problem.cause} ${problem.remedy}`).toMatch(message);
    expect(problem.file).toBe(file);
    expect(lineAt(files, problem)).toContain(onLine);
  });

  test('the faults of several files come together', () => {
    const files = policyFiles({ [SITE]: set('tier', 'x'), 'roles/writer.yaml': set('kind', 'y') });
    expect(problemsOf(files).map(({ file }) => file)).toEqual([SITE, 'roles/writer.yaml']);
  });

  test('alias bombs, anchors that hold themselves and endless nesting are refused', () => {
    const layers = Array.from({ length: 12 }, (_, i) => `a${i + 1}: &a${i + 1} [${Array(9).fill(`*a${i}`)}]`);
    for (const text of [
      ['a0: &a0 [x]', ...layers].join('\n'),
      'a: &a [*a]',
      'a: *missing',
      `a: &a x\nb: [${Array(1001).fill('*a')}]`,
    ]) {
      expect(problemsOf(policyFiles({ [SITE]: text }))).toMatchObject([
        { file: SITE, cause: expect.stringMatching(/alias/) },
      ]);
    }
    expect(problemsOf(policyFiles({ [SITE]: `a: ${'['.repeat(50_000)}` }))).toMatchObject([{ file: SITE }]);
  });

  test('fuzz: a damaged file loads or gives an InputError that names a file', () => {
    const pieces = fc.constantFrom(
      '',
      ':',
      '\n',
      '- ',
      '[',
      '}',
      '&a ',
      '*a',
      '"',
      '\t',
      '：',
      '!!',
      '~',
      '__proto__: ',
    );
    const damage = fc.tuple(fc.constantFrom(SITE, LEVELS, BASELINE, BUILD), fc.nat(), fc.nat(12), pieces);
    const small = { 'orchestration/cases/ordinary.yaml': null, 'orchestration/cases/false-alarms.yaml': null };
    fc.assert(
      fc.property(damage, ([file, place, length, piece]) => {
        const splice = (text) =>
          text.slice(0, place % text.length) + piece + text.slice((place % text.length) + length);
        return problemsOf(policyFiles({ ...small, [file]: splice })).every((problem) => problem.file);
      }),
      { seed: 2, numRuns: 120 },
    );
  });
});

describe('a file as people type it composes like the clean one', () => {
  const clean = compose(soundPolicy(policyFiles()).policy);
  test.each([
    ['CRLF', ({ path, text }) => ({ path, text: text.replaceAll('\n', '\r\n') })],
    ['CR', ({ path, text }) => ({ path, text: text.replaceAll('\n', '\r') })],
    ['blank lines', ({ path, text }) => ({ path, text: `\n\n${text}\n\n` })],
    ['.yml', ({ path, text }) => ({ path: path.replace('.yaml', '.yml'), text })],
    ['t2 for T2', ({ path, text }) => ({ path, text: text.replace(/tier: T(\d)/g, 'tier: t$1') })],
    ['t2 as a key', ({ path, text }) => ({ path, text: text.replace(/^ {2}T(\d):/gm, '  t$1:') })],
    ['Ｔ２', ({ path, text }) => ({ path, text: text.replace('tier: T2', 'tier: Ｔ２') })],
    ['quoted numbers', ({ path, text }) => ({ path, text: text.replace(/(Rounds|Team|version): (\d)/g, '$1: "$2"') })],
    [
      'yes and no',
      ({ path, text }) => ({
        path,
        text: text.replace('confirm: true', 'confirm: yes').replace('confirm: false', 'confirm: No'),
      }),
    ],
    ['an empty key', ({ path, text }) => ({ path, text: path === SITE ? `${text}reviewPolicy:\n` : text })],
  ])('%s', (_, retype) => {
    expect(compose(soundPolicy(policyFiles().map(retype)).policy)).toEqual(clean);
  });
});

test('a cycle is found at any depth', () => {
  expect(findCycle([0], (n) => (n < 100_000 ? [n + 1] : [99_999]))).toEqual([99_999, 100_000, 99_999]);
  expect(findCycle([0], (n) => (n < 60 ? [n + 1, n + 2] : []))).toBeUndefined();
});

test('a file that init wrote reads as it does when it is parsed', () => {
  const files = policyFiles();
  const [quick, parsed] = [files, files.map(({ path, text }) => ({ path, text: `${text}# edited\n` }))].map(
    soundPolicy,
  );
  expect({ ...quick, locate: undefined }).toEqual({ ...parsed, locate: undefined });
  expect(quick.locate(['levels', 'tiers', 'T3'])).toEqual(parsed.locate(['levels', 'tiers', 'T3']));
});
