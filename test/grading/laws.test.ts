import fc from 'fast-check';
import { Converter } from 'opencc-js/cn2t';
import { expect, test } from 'vitest';
import { explainGrade, gradeTask, inspectCommand, listNegations, listTerms } from '../../src/grading/index.js';
import { phraseKey } from '../../src/grading/text/tokens.js';
import { editTable, narrowTable, readTable } from '../../src/patterns/table.js';
import { tierRank } from '../../src/tiers.js';
import { grade, RULES } from './support.js';

const check = (...args) => fc.assert(fc.property(...args), { seed: 3, numRuns: 600 });
const oneOf = (values) => fc.constantFrom(...values);

const TERMS = listTerms(RULES);
const GRAMMAR = readTable(RULES.phrases).filter(({ sense }) => RULES.senses[sense].pack.startsWith('grammar'));
const PUNCTUATION = [...'，。、：？！ ,.:;?()/_-\n', '\n- ', '[T2]', '\n  at a.js:1 ', ' https://a.example/'];

const text = fc
  .array(
    fc.oneof(
      oneOf(TERMS.map(({ sample }) => sample)),
      oneOf(listNegations(RULES).map(({ term }) => term)),
      oneOf(GRAMMAR.map(({ term }) => term)),
      oneOf(readTable(RULES.phrases).map(({ term }) => term)),
      oneOf(PUNCTUATION),
      oneOf(['甲', '的', 'thing', '😀']),
    ),
    { maxLength: 12 },
  )
  .map((pieces) => pieces.map((piece) => (/^\w/.test(piece) ? ` ${piece} ` : piece)).join(''));
const path = oneOf(['README.md', 'a.ts', 'b.ts', 'db/1.sql', 'src/auth/a.go', 'ui/Login.vue', '', '../x']);
const command = oneOf(['ls', 'npm test', 'rm a', 'git reset --hard', 'kubectl apply -f a', 'echo "', '']);
const task = fc.record({
  text,
  paths: fc.array(path, { maxLength: 3 }),
  commands: fc.array(command, { maxLength: 2 }),
});

test('a changing task is never more than one tier below its top hit', () => {
  check(task, (each) => {
    const { tier, hits } = gradeTask(RULES, each, { changing: true });
    expect(tierRank(tier)).toBeGreaterThanOrEqual(Math.max(1, ...hits.map((hit) => tierRank(hit.tier) - 1)));
  });
});

test('a separate sentence that asks for heavy work makes any task T3', () => {
  const heavy = oneOf(['部署到生产', '把用户表删掉', '请迁移数据库', 'Deploy the service', 'Rotate the API keys']);
  check(text, heavy, oneOf(['。', '. ', '\n', '.\n\n']), (before, sentence, stop) => {
    expect(grade(`${before}${stop}${sentence}`).tier).toBe('T3');
    expect(grade(`${sentence}${stop}${before}`).tier).toBe('T3');
  });
});

test('a path or a command never lowers a grade', () => {
  check(task, path, command, (each, onePath, oneCommand) => {
    const rank = tierRank(gradeTask(RULES, each).tier);
    expect(tierRank(gradeTask(RULES, { ...each, paths: [...each.paths, onePath] }).tier)).toBeGreaterThanOrEqual(rank);
    const commands = [...each.commands, oneCommand];
    expect(tierRank(gradeTask(RULES, { ...each, commands }).tier)).toBeGreaterThanOrEqual(rank);
  });
});

test('case, width, script and line endings never change a grade', () => {
  const wide = (typed) => typed.replace(/[!-~]/g, (narrow) => String.fromCharCode(narrow.charCodeAt(0) + 0xfee0));
  const forms = [
    (typed) => typed.toUpperCase(),
    (typed) => wide(typed).replaceAll(' ', '\u3000'),
    (typed) => typed.normalize('NFKC'),
    (typed) => `\ufeff${typed.replaceAll('\n', '\r\n')}`,
    Converter({ from: 'cn', to: 'tw' }),
    Converter({ from: 'cn', to: 'hk' }),
  ];
  check(text, (typed) => {
    const { tier, basis } = grade(typed);
    for (const form of forms) expect(grade(form(typed)), form(typed)).toMatchObject({ tier, basis });
  });
});

test('every keyword reaches its tier in traditional characters too', () => {
  const traditional = Converter({ from: 'cn', to: 'twp' });
  const lost = TERMS.filter(({ sample, tier }) => tier > 'T1' && grade(traditional(sample)).tier < tier);
  // In Taiwan one word means both an API and a user interface, and it is more often the second.
  expect(lost.map(({ sample }) => traditional(sample))).toEqual(['介面']);
});

test.each(['t', 'tw', 'hk'])('every phrase in the characters of "%s" folds back to itself', (to) => {
  const convert = Converter({ from: 'cn', to });
  const changed = readTable(RULES.phrases).filter(({ key, term }) => phraseKey(convert(term)) !== key);
  expect(changed.map(({ term }) => convert(term))).toEqual([]);
});

test('every keyword alone is graded exactly its own tier', () => {
  expect(TERMS.filter(({ sample, tier }) => grade(sample).tier !== tier).map(({ term }) => term)).toEqual([]);
});

test('any text gets a grade with a reason, whose spans point into the original', () => {
  check(fc.oneof(text, fc.string({ unit: 'binary' })), (typed) => {
    const result = grade(typed);
    expect(explainGrade(result)).toMatch(/^T\d: .+$/);
    for (const span of result.hits.flatMap((hit) => [hit, hit.negatedBy ?? [], hit.mentionedIn ?? []].flat())) {
      expect(typed.slice(span.start, span.end)).toBe(span.text);
    }
  });
});

test('any command line is read without throwing, and one that is read-only raises nothing', () => {
  const piece = oneOf([
    ...`'"\`\\$(){}<>|&;#\n `,
    'sudo ',
    'bash -c ',
    'ls ',
    'rm ',
    'psql ',
    '<<E\n',
    'npm publish',
    'a.sql',
  ]);
  check(fc.array(piece, { maxLength: 14 }), (pieces) => {
    const line = pieces.join('');
    const { hits } = grade('', { commands: [line] });
    expect(inspectCommand(RULES, line).readOnly && hits.length > 0).toBe(false);
  });
});

test('narrowing a table finds exactly the rows with the prefix', () => {
  const key = fc.string({ unit: oneOf([...'ab 库']), minLength: 1, maxLength: 4 });
  check(fc.array(key, { size: 'medium' }), key, (keys, prefix) => {
    const table = editTable('', {
      added: keys.map((each) => ({ key: each, sense: 0, term: 'x'.repeat(each.length * 90) })),
    });
    const found = readTable(narrowTable(table, prefix)).map((row) => row.key);
    expect(found).toEqual(keys.filter((each) => each.startsWith(prefix)).sort());
  });
});
