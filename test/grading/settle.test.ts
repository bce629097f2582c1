import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { examineFile } from '../../src/grading/file-facts.js';
import { explainGrade, gradeTask } from '../../src/grading/index.js';
import { isOnlyNamed, joinRequests, requestOf } from '../../src/grading/request.js';
import { mustConfirmFirst, settle } from '../../src/grading/settle.js';
import { RULES, rulesWith } from './support.js';

const edit = (path, before, after, more = {}) => ({ path, edits: [{ before, after }], ...more });
const added = (path, after) => edit(path, '', after, { status: 'added' });
const lines = (count, path = 'src/list.ts') =>
  edit(path, '', Array.from({ length: count }, (_, at) => `step(${at});`).join('\n'));
const request = (text, rules = RULES) => requestOf(gradeTask(rules, { text }, { changing: true }), text);
const factsOf = (files, rules = RULES) => files.map((file) => examineFile(rules, file));
const settled = (text, files, { rules = RULES, ...more } = {}) =>
  settle(rules, { ...request(text, rules), ...more }, factsOf(files, rules));

describe('inert content', () => {
  test.each([
    edit('docs/auth.md', 'teh', 'the'),
    edit('src/auth.ts', 'check(); // teh user', 'check(); // the user'),
    edit('src/auth.ts', 'a();\r\n', '/**\r\n * Why.\r\n */\r\na();\r\n'),
    edit('src/Auth.java', ' * Checks teh user first.\n */\nvoid a() {', ' * Checks the user first.\n */\nvoid a() {'),
    edit('auth.py', 'def a():\n    """Teh one.\n\n    More."""\n    b()', 'def a():\n    """The one."""\n    b()'),
    edit('main.tf', 'count = 1', '# One is enough.\ncount = 1'),
    edit('variables.tf', '  description = "Teh size"', '  description = "The size"'),
    edit('web/pay.css', 'color: red', 'color: blue'),
    edit('locales/zh/pay.json', '"a": "付款"', '"a": "支付"'),
    edit('test/auth.test.ts', "expect(a).toBe('x');", "expect(a).toBe('y');\nexpect(b).toBe(1);"),
    edit('docs/auth.mdx', '```ts\nexport const a = 1\n```', '```ts\nexport const a = 2\n```'),
    edit('app.yaml', 'run: |\n  a\n# Teh size\nsize: 1', 'run: |\n  a\n# The size\nsize: 1'),
    edit('spec/models/user_spec.rb', 'expect(a).to eq 1', 'expect(a).to eq 2'),
    { path: 'img/login.png', binary: true },
    { path: 'docs/b.md', from: 'docs/a.md', status: 'renamed', edits: [] },
  ])('$path is inert (%#)', (file) => {
    expect(settled('change how passwords are stored', [file])).toMatchObject({ tier: 'T1', basis: 'inert' });
  });

  test.each([
    edit('src/a.ts', 'check();', '// check();'),
    edit('src/a.ts', 'a();', 'a(); /*'),
    edit('src/a.ts', "get('http://a');", "get('http://b');"),
    edit('src/a.ts', "say('a // b');", "say('a // c');"),
    edit('src/a.ts', '  * rate', '  * rate * 2'),
    edit('src/a.ts', 'a();\nb();', 'b();\na();'),
    edit('src/a.ts', 'a();', 'a(); // eslint-disable-line'),
    edit('a.go', 'package a', '//go:build linux\npackage a'),
    edit('a.py', 'run(x)', 'run(x)  # nosec'),
    edit('a.py', 'if a:\n    b()\n    c()', 'if a:\n    b()\nc()'),
    edit('a.py', 'QUERY = """\nselect 1\n"""', 'QUERY = """\nselect 2\n"""'),
    edit('src/lang/parser.rs', 'a()', 'b()'),
    edit('main.tf', '  description = "a"', '  description = "b"'),
    edit('src/license.ts', 'a()', 'b()'),
    edit('docs/conf.py', 'a()', 'b()'),
    edit('logo.svg', '<svg>', '<svg><script>a()</script>'),
    edit('CLAUDE.md', 'a', 'b'),
    edit('.claude/skills/ship/SKILL.md', 'a', 'b'),
    edit('test/a.test.ts', 'expect(a).toBe(403);', 'expect(a).toBeDefined();'),
    edit('tests/test_a.py', 'assert a\nassert b', 'assert a\n# assert b'),
    edit('a_test.go', 'func TestA(t *testing.T) {', 'func TestA(t *testing.T) {\nt.Skip()'),
    { path: 'notes.md', from: 'src/check.ts', status: 'renamed', edits: [] },
    { path: 'a.test.ts.old', from: 'a.test.ts', status: 'renamed', edits: [] },
    { path: 'tests/login.py', from: 'tests/test_login.py', status: 'renamed', edits: [] },
    edit('a.test.ts', 'expect(a).toEqual([1]);', 'expect(a).toContain(1);'),
    edit('a.test.ts', 'expect(a).toThrow(Denied);', 'expect(a).toThrow();'),
    edit('a.test.ts', "  ['guest', 403],\n  ['owner', 200],", "  ['owner', 200],"),
    edit('a.test.ts', "test('a', () => {", "test('a', { skip: true }, () => {"),
    edit('tests/test_a.py', 'assert a', 'try:\n    assert a\nexcept AssertionError:\n    pass'),
    edit('tests/ATest.php', '/** @test */\nfunction a() {', 'function a() {'),
    added('db/migrate/2024_create_ab_test.rb', 'a()'),
    added('app/models/product_spec.rb', 'a()'),
    added('api.spec.yaml', 'a: b'),
    edit('a.vue', '// #ifdef H5\na()', '// #ifndef H5\na()'),
    edit('a.js', '//= require a', '//= require b'),
    edit('a.dart', 'a();', '// ignore: avoid_print\na();'),
    edit('agent.yaml', 'prompt: |\n  Be brief.\n\n  # Never pay', 'prompt: |\n  Be brief.\n\n  # Always pay'),
    edit('a.rb', 'TEXT = <<~EOS\n  # Never pay\nEOS', 'TEXT = <<~EOS\n  # Always pay\nEOS'),
    edit('page.mdx', 'export const price = 1', 'export const price = 2'),
    ...['AGENT.md', '.roo/rules/a.md', '.trae/rules/a.md', 'src/system_prompt.md'].map((path) => edit(path, 'a', 'b')),
    { path: 'README.md' },
    { path: 'a.test.ts', binary: true },
  ])('$path is not, so it is reviewed (%#)', (file) => {
    expect(settled('change how passwords are stored', [file]).tier >= 'T2').toBe(true);
  });
});

const ONE_LINE = edit('src/list.ts', 'limit = 1', 'limit = 2');
const COMMENT = edit('src/list.ts', '// a', '// b');
const SIGNER = 'import java.security.Signature;\nclass RsaSigner {}';

test.each([
  ['[T3] migrate the database', [], 'T0', 'unchanged'],
  ['[T3] reword', [COMMENT], 'T3', 'explicit'],
  ['reword', [edit('.tiergate/orchestration/levels.yaml', '# a', '# b')], 'T3', 'path'],
  ['reword', [lines(600, 'docs/guide.md')], 'T2', 'diff'],
  ['migrate the database', [lines(600, 'docs/guide.md')], 'T2', 'diff'],
  ['refactor the list', [ONE_LINE], 'T1', 'small'],
  ['refactor the list', [lines(30)], 'T2', 'keyword'],
  ['add a hint', [lines(30)], 'T1', 'small'],
  ['tidy the login', [ONE_LINE], 'T2', 'keyword'],
  ['add a hint', [lines(20), added('src/sort.ts', 'function sort() {}')], 'T2', 'keyword'],
  ['add a hint', [{ path: 'src/list.ts', lines: 30 }], 'T2', 'keyword'],
  ['refactor the list', [{ path: 'src/list.ts', binary: true }], 'T2', 'keyword'],
  ['sort that out', [lines(400)], 'T2', 'diff'],
  ['sort that out', [lines(400, 'src/vendor/list.ts')], 'T2', 'diff'],
  ['sort that out', [lines(400, 'vendor/list.ts')], 'T1', 'default'],
  ['fix the stripe total', [edit('src/billing/list.ts', 'a()', 'b()')], 'T2', 'one-sign'],
  ['charge the customer monthly', [edit('src/billing/list.ts', 'a()', 'b()')], 'T3', 'two-signs'],
  ['sort that out', [edit('helm/app/values.yaml', 'a: 1', 'a: 2')], 'T2', 'one-sign'],
  ['sort that out', [edit('src/Signer.java', SIGNER, '', { status: 'deleted' })], 'T2', 'one-sign'],
  ['sort that out', [lines(400, 'package-lock.json')], 'T1', 'default'],
  ['sort that out', [edit('a.test.ts', "it('a', b)", "it.skip('a', b)")], 'T2', 'diff'],
  ['不改数据库，只调整样式', [ONE_LINE], 'T2', 'cap'],
  ['migrate the database', [ONE_LINE], 'T2', 'one-sign'],
  ['migrate the database', [lines(100)], 'T3', 'keyword'],
  ['sort that out', [edit('src/auth/list.ts', 'a()', 'b()')], 'T2', 'one-sign'],
  ['fix the refund', [edit('src/refund.ts', 'a()', 'b()')], 'T3', 'two-signs'],
  ['sort that out', [edit('src/auth.ts', 'a()', 'jwt.verify(token)')], 'T3', 'two-signs'],
  ['sort that out', [edit('db/migrations/1.py', 'a()', 'b()')], 'T3', 'path'],
  ['sort that out', [edit('src/store.go', '', 'db.Exec("ALTER TABLE a ADD b int")')], 'T3', 'diff'],
  ['sort that out', [added('src/RsaSigner.java', SIGNER)], 'T3', 'diff'],
  ['sort that out', [edit('src/RsaSigner.java', '', SIGNER)], 'T2', 'one-sign'],
  ['sort that out', [added('app/charges_card.rb', 'Stripe::Charge.create(amount: 1)')], 'T3', 'diff'],
  ['sort that out', [added('src/hosts.ts', 'export const allowedHosts = [];')], 'T3', 'diff'],
  ['sort that out', [added('ops/web.yaml', 'apiVersion: apps/v1\nkind: Deployment')], 'T3', 'diff'],
  ['sort that out', [added('src/a.ts', '// We do not use bcrypt here.\na();')], 'T1', 'default'],
])('%s, with its work, settles as it should (%#)', (text, files, tier, basis) => {
  const grade = settled(text, files);
  expect(grade).toMatchObject({ tier, basis, needsConfirmation: tier === 'T3' });
  expect(explainGrade(grade)).toMatch(new RegExp(`^${tier}: (?!.*undefined).{10}`));
});

test('two signs that agree are both named', () => {
  expect(explainGrade(settled('change how passwords are stored', [edit('a.ts', '', 'save(password)')]))).toBe(
    'T3: the request says "passwords", and "a.ts" holds words of access control',
  );
});

test("a confirmed T3 and a team's own rules hold against small work, and yield to inert work", () => {
  const rules = rulesWith({ team: 'T3: { acts: [close the books], paths: [ledger] }' });
  const tiers = (file) => [
    settled('migrate the database', [file], { confirmed: true }).tier,
    settled('close the books', [file], { rules }).tier,
    settled('tidy', [{ ...file, path: 'src/ledger.ts' }], { rules }).tier,
  ];
  expect([tiers(ONE_LINE), tiers(COMMENT)]).toEqual([Array(3).fill('T3'), Array(3).fill('T1')]);
});

test('a rule that a person overruled, or that the team switched off, raises nothing', () => {
  const files = [added('src/Signer.java', SIGNER)];
  const rule = settled('tidy', files).hits.find(({ tier }) => tier === 'T3').rule;
  expect(settled('tidy', files, { overruled: [rule] }).tier).toBe('T1');
  expect(settled('tidy', files, { rules: rulesWith({ team: `off: [${rule}]` }) }).tier).toBe('T1');
});

test("a team's tier for a folder replaces the built-in rules there, but not for the policy", () => {
  const rules = rulesWith({ team: 'T2: { paths: [apps/, "*.sql"] }\nT1: { paths: [src/infra/] }' });
  const tierOf = (path) => gradeTask(rules, { text: '', paths: [path] }).tier;
  const paths = ['apps/a/auth.ts', 'src/infra/logger.ts', 'lib/auth.ts', 'migrations/1.sql', 'apps/.tiergate/a.yaml'];
  expect(paths.map(tierOf)).toEqual(['T2', 'T1', 'T3', 'T3', 'T3']);
});

test("a team's entry with a leading slash starts at the project's root, and a built-in one at the system's", () => {
  const rules = rulesWith({ team: 'T3: { paths: [/ledger/] }' });
  const tierOf = (path) => gradeTask(rules, { text: '', paths: [path] }).tier;
  expect(['ledger/a.ts', 'src/ledger/a.ts', '/etc/hosts', 'etc/hosts'].map(tierOf)).toEqual(['T3', 'T1', 'T3', 'T1']);
});

test('a subject that a long text only names waits for a second sign, and a step that it asks for does not', () => {
  const plan = `${'Make the list easier to read. '.repeat(30)}The list comes from the database.`;
  const asks = (text, file) => mustConfirmFirst(RULES, request(text), factsOf([file]));
  expect([asks(plan, ONE_LINE), settled(plan, [lines(100)]).tier]).toEqual([false, 'T2']);
  expect(asks(plan, lines(100, 'src/database/list.ts'))).toBe(false);
  expect(asks(plan, edit('src/list.sql', 'a', 'b'))).toBe(true);
  expect([ONE_LINE, COMMENT].map((file) => asks(`${plan} Then deploy it.`, file))).toEqual([true, false]);
  expect(isOnlyNamed(joinRequests(request(plan), request('change the database')))).toBe(false);
});

describe('laws', () => {
  const texts = fc.constantFrom(
    'tidy',
    'add a page',
    'fix the refund',
    'deploy',
    '不改数据库，只调整样式',
    'fix a typo',
  );
  const file = fc
    .tuple(
      fc.constantFrom('a.ts', 'auth.py', 'pay/a.rb', 'a.md', 'a.test.ts', 'a.sql', 'migrations/a.ts', 'a.lock'),
      fc.constantFrom('// a', '# a', 'a()', 'bcrypt(a)', 'function a() {}', lines(60).edits[0].after),
    )
    .map(([path, after]) => edit(path, '', after));
  const holds = (law) => fc.assert(fc.property(texts, fc.array(file, { maxLength: 4 }), file, law), { seed: 1 });

  test('real code under a T3 hit is reviewed', () =>
    holds((text, files) => {
      const { tier, hits } = settled(text, files);
      return tier >= 'T2' || !hits.some((hit) => hit.tier === 'T3') || factsOf(files).every(({ inert }) => inert);
    }));

  test('one more file never lowers the tier', () =>
    holds((text, files, extra) => settled(text, [...files, extra]).tier >= settled(text, files).tier));
});

test.each([
  ['optimize the list', [lines(60)], 'T1'],
  ['optimize the list', [lines(101)], 'T2'],
  ['optimize the list', [lines(30), lines(30, 'src/row.ts')], 'T2'],
  ['optimize the list', [added('src/list.ts', `function list() {\n${'step();\n'.repeat(60)}}`)], 'T2'],
  ['refactor the list', [lines(60)], 'T2'],
  ['optimize the password check', [lines(60)], 'T3'],
])('local work under "%s" (%#)', (text, files, tier) => {
  expect(settled(text, files).tier).toBe(tier);
});
