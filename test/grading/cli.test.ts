import { existsSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { describe, expect, test } from 'vitest';
import { renderGrade } from '../../src/report/grade.js';
import { commitAll, git, REPO, scratch, tiergate, writeFiles } from '../support/cli.js';
import { grade } from './support.js';

const jsonl = (...rows) => rows.map((row) => JSON.stringify(row)).join('\n');
const tiersOf = (stdout) => stdout.match(/(?<=^\{"tier":")T\d/gm);

describe('one task', () => {
  test('prints one line, and exits 0 whatever the tier', () => {
    expect(tiergate(scratch(), ['grade', 'deploy', 'it'])).toMatchObject({
      status: 0,
      stdout: 'T3: the request says "deploy"\n',
    });
  });

  test('takes paths and commands, with or without text', () => {
    const folder = scratch({ 'auth/.git/HEAD': '' });
    const run = (...args) => tiergate(join(folder, 'auth'), ['grade', '--json', ...args]).json;
    expect(run('tidy', '--path', 'a.ts', '--path', 'a.sql')).toMatchObject({ basis: 'path', needsConfirmation: true });
    expect(run('--command', 'npm publish').basis).toBe('command');
    expect(run('--path', join(folder, 'auth/a.ts')).tier).toBe('T1');
  });

  test('reads stdin, and refuses text that is not UTF-8', () => {
    expect(tiergate(scratch(), ['grade', '-', '--json'], { input: '\ufeff今晚\r\n上线' }).json.tier).toBe('T3');
    const gbk = Buffer.from([0xb2, 0xbf, 0xca, 0xf0]);
    expect(tiergate(scratch(), ['grade', '-'], { input: gbk })).toMatchObject({
      status: 2,
      stderr: expect.stringMatching(/not UTF-8/),
    });
    const utf16 = Buffer.from('deploy', 'utf16le');
    expect(tiergate(scratch(), ['grade', '-'], { input: utf16 }).status).toBe(2);
    expect(tiergate(scratch(), ['grade', gbk.toString()]).status).toBe(2);
  });

  test('--max-tier exits 1 only above it', () => {
    const statuses = ['t1', 'T2', 'T9'].map(
      (tier) => tiergate(scratch(), ['grade', '重构', '--max-tier', tier]).status,
    );
    expect(statuses).toEqual([1, 0, 2]);
  });

  test('an empty task is refused', () => {
    const { status, stderr } = tiergate(scratch(), ['grade', ' \u3000']);
    expect([status, stderr]).toEqual([2, expect.stringContaining('the task is empty')]);
  });

  test("follows the team's vocabulary", () => {
    const folder = scratch();
    tiergate(folder, ['init']);
    writeFiles(folder, { '.tiergate/orchestration/vocabulary/team.yaml': 'T3:\n  acts: [封账]\n' });
    expect(tiergate(folder, ['grade', '月底封账', '--json']).json.hits).toMatchObject([{ tier: 'T3', pack: 'team' }]);
  });
});

describe('in a terminal', () => {
  const render = (text, columns) => stripVTControlCharacters(renderGrade(text, grade(text), columns)).split('\n');

  test('marks lie under wide characters', () => {
    expect(render('ok 👩‍💻 不改数据库，调整', 80).slice(0, 2)).toEqual([
      'ok 👩‍💻 不改数据库，调整',
      '      ~~~~^^^^^^  ----',
    ]);
  });

  test('marks follow the text where it wraps', () => {
    expect(render('甲乙部署', 7).slice(0, 4)).toEqual(['甲乙部', '    ^^', '署', '^^']);
  });

  test('a long text shows its hits, and no control character', () => {
    expect(render(`${'blah\n'.repeat(50)}\u001b]0;\u0007 deploy`, 80).slice(0, 3)).toEqual([
      ' ]0;  deploy',
      '      ^^^^^^',
      '(50 more lines; --json lists every hit)',
    ]);
  });
});

describe('--jsonl', () => {
  test('grades each row in order', () => {
    const rows = jsonl({ text: '部署', id: 1 }, { text: 'why?', paths: null }, { text: '', commands: ['npm publish'] });
    const input = `\ufeff${rows.replaceAll('\n', '\r\n\r\n')}`;
    expect(tiersOf(tiergate(scratch(), ['grade', '--jsonl', '-'], { input }).stdout)).toEqual(['T3', 'T0', 'T3']);
  });

  test.each(['{"text": ', '{"txt": "a"}', '{"text": " "}', '{"text": "a", "paths": "b"}'])(
    'names the line of %s',
    (bad) => {
      const folder = scratch({ 'a.jsonl': `{"text": "重构"}\n${bad}\n` });
      const { status, stdout, stderr } = tiergate(folder, ['grade', '--jsonl', 'a.jsonl']);
      expect([status, tiersOf(stdout), stderr]).toEqual([2, ['T2'], expect.stringMatching(/^a\.jsonl:2/)]);
    },
  );

  const real = join(REPO, '../shared/data/tasks/real.jsonl');
  test.skipIf(!existsSync(real))('grades all the real tasks (needs ../shared)', () => {
    const { stdout } = tiergate(scratch(), ['grade', '--jsonl', real]);
    expect(tiersOf(stdout)).toHaveLength(readFileSync(real, 'utf8').trim().split('\n').length);
  });
});

describe('--diff', () => {
  function repository() {
    const folder = scratch({ 'db/迁移 1.sql': 'select 1', 'src/a.ts': 'a' });
    commitAll(folder);
    git(folder, 'checkout', '-qb', 'work');
    return folder;
  }
  const gradeDiff = (folder, ref = 'main') => tiergate(join(folder, 'src'), ['grade', '--diff', ref, '--json']);

  test.each([
    ['a deletion', (folder) => rmSync(join(folder, 'db/迁移 1.sql'))],
    ['a rename', (folder) => git(folder, 'mv', 'db/迁移 1.sql', 'notes.txt')],
    ['a file that git does not track yet', (folder) => writeFiles(folder, { 'db/迁移 2.sql': '' })],
  ])('sees %s', (_, change) => {
    const folder = repository();
    change(folder);
    expect(gradeDiff(folder).json).toMatchObject({ tier: 'T3', hits: [{ text: expect.stringMatching(/^db\/迁移/) }] });
  });

  test('leaves out what the base did since, unless a range asks for it', () => {
    const folder = repository();
    git(folder, 'checkout', '-q', 'main');
    writeFiles(folder, { 'main.tf': '' });
    commitAll(folder);
    git(folder, 'checkout', '-q', 'work');
    expect([gradeDiff(folder).json.tier, gradeDiff(folder, 'work..main').json.tier]).toEqual(['T0', 'T3']);
  });

  test('an unknown ref could not run', () => {
    expect(gradeDiff(repository(), 'nope').status).toBe(2);
  });
});

describe('--score', () => {
  const input = jsonl(
    { text: 'run the frobnicator', tier: 'T3', lang: 'en', source: 'a' },
    { text: 'poke the frobnicator', tier: 't3', lang: 'en', source: 'a', paths: ['a.sql'] },
    { text: '部署', tier: 'T1', lang: 'zh', source: 'b' },
    { text: '重构', tier: 'T2', lang: ' ZH', source: 'b ' },
    { text: 'run the thing', min: 'T0', max: 'T1' },
  );

  test('measures, ranks the misses and suggests terms', () => {
    const score = tiergate(scratch(), ['grade', '--score', '-', '--json'], { input }).json;
    const counts = Object.values(score.measures).map(({ count, total }) => `${count}/${total}`);
    expect(counts).toEqual(['1/2', '1/2', '1/2', '1/2', '1/1', '3/5', '1/5', '1/5']);
    expect(score.textAlone.silentMiss).toEqual({ count: 2, total: 2, rate: 1 });
    expect(score.confusion.T3).toEqual({ T0: 0, T1: 1, T2: 0, T3: 1 });
    expect([score.byLanguage.zh.falseT3.rate, score.bySource.a.falseT3.rate]).toEqual([1, null]);
    expect([score.byLanguage, score.bySource].map(Object.keys)).toEqual([
      ['en', 'zh'],
      ['a', 'b'],
    ]);
    expect(score.misses.map(({ line }) => line)).toEqual([1, 3]);
    expect(score.suggestions[0]).toEqual({ term: 'frobnicator', tier: 'T3', mends: 2, raises: 0 });
  });

  test('prints them', () => {
    const { stdout } = tiergate(scratch(), ['grade', '--score', '-'], { input });
    expect(stdout).toMatch(/silent miss +100\.0% \(2\/2\) +50\.0% \(1\/2\)/);
    expect(stdout).toMatch(/line 1 +T3: "run the frobnicator"/);
  });

  test('a row with no label is refused', () => {
    const { status, stderr } = tiergate(scratch({ 'a.jsonl': '{"text": "a"}' }), ['grade', '--score', 'a.jsonl']);
    expect([status, stderr]).toEqual([2, expect.stringMatching(/^a\.jsonl:1: the row has no label/)]);
  });
});

test('a path typed in a subfolder is found from there, or else from the project', () => {
  const folder = scratch({ 'migrations/a.ts': '', 'src/b.ts': '' });
  commitAll(folder);
  const paths = ['a.ts', './new.ts', '../src/b.ts', 'src/b.ts'].flatMap((path) => ['--path', path]);
  const { hits } = tiergate(join(folder, 'migrations'), ['grade', ...paths, '--json']).json;
  expect(hits.map(({ text }) => text)).toEqual(['migrations/a.ts', 'migrations/new.ts']);
});
