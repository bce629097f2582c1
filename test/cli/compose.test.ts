import { existsSync, readdirSync, readFileSync, renameSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { Ajv } from 'ajv';
import glob from 'fast-glob';
import { describe, expect, test } from 'vitest';
import { parse } from 'yaml';
import { scratch, tiergate, writeFiles } from '../support/cli.js';
import { BASELINE, LEVELS, NEW_DOMAIN, project, rounds, set } from '../support/policy.js';

const COMPOSED = 'state/composed.json';
const PATCH = 'state/dsh/cordis.patch.yml';

test('with no policy folder, the commands print and write nothing', () => {
  const folder = scratch();
  expect(tiergate(folder, ['compose', '--json']).json.domains.development.reviewPolicy).toEqual(rounds('2/3/3/2'));
  expect(parse(tiergate(folder, ['compose', '--target', 'dsh']).stdout)[0].id).toBe('agent-teams');
  expect(tiergate(folder, ['verify-tiers', '--json']).json.ok).toBe(true);
  expect(tiergate(folder, ['plan', '改文案', '--json']).json.tier).toBe('T1');
  expect(readdirSync(folder)).toEqual([]);
});

describe('init', () => {
  test('keeps what is there, under either file ending', async () => {
    const { run, path, read, edit } = project();
    edit('roles/writer.yaml', set('prompt', 'Mine.'));
    renameSync(path('domains/site.yaml'), path('domains/site.yml'));
    expect((await run('init', '--json')).json.written).toEqual([]);
    expect(read('roles/writer.yaml')).toContain('Mine.');
  });

  test('points each file at an editor schema that accepts it, and copies no built-in vocabulary', () => {
    const { path, read } = project();
    const files = glob.sync('**/*.yaml', { cwd: path('') });
    expect(files.filter((file) => file.includes('vocabulary'))).toEqual(['orchestration/vocabulary/team.yaml']);
    const validators = new Map();
    for (const file of files) {
      const schema = join(dirname(path(file)), /\$schema=(.*)/.exec(read(file))[1]);
      if (!validators.has(schema)) validators.set(schema, new Ajv().compile(JSON.parse(readFileSync(schema, 'utf8'))));
      const validate = validators.get(schema);
      validate(parse(read(file)) ?? {});
      expect([file, validate.errors]).toEqual([file, null]);
    }
  });
});

describe('compose', () => {
  test('--check shows drift as a diff and writes nothing; an emitted host stays fresh', async () => {
    const { run, read, edit } = project();
    await run('compose', '--target', 'dsh');
    expect((await run('compose', '--check')).status).toBe(0);
    const before = read(COMPOSED);
    edit('domains/site.yaml', set('reviewPolicy', { codeMaxRounds: 2 }));
    const { status, stdout } = await run('compose', '--check');
    expect([status, read(COMPOSED)]).toEqual([1, before]);
    expect(stdout).toMatch(
      /^--- a\/.tiergate\/state\/composed.json\n[\s\S]*^- +"codeMaxRounds": 3,\n\+ +"codeMaxRounds": 2,/m,
    );
    await run('compose');
    expect(parse(read(PATCH))[0].config.profiles['site-t3'].reviewPolicy.codeMaxRounds).toBe(2);
  });

  test('a checkout with a BOM and CRLF is not drift', async () => {
    const { run, edit } = project();
    await run('compose');
    for (const file of [COMPOSED, LEVELS]) edit(file, (text) => `\uFEFF${text.replaceAll('\n', '\r\n')}`);
    expect((await run('compose', '--check')).status).toBe(0);
  });

  test("removes a file that it wrote and no longer needs, but never a user's", async () => {
    const { run, path, read, edit } = project();
    await run('compose', '--target', 'dsh');
    edit('state/dsh/old.yml', read(PATCH));
    edit('state/dsh/notes.md', 'mine');
    await run('compose');
    expect(readdirSync(path('state/dsh')).sort()).toEqual(['cordis.patch.yml', 'notes.md']);
  });

  test('removes nothing behind a link', async () => {
    const { run, path, read } = project();
    await run('compose', '--target', 'dsh');
    const outside = scratch({ 'kept.yml': read(PATCH) });
    symlinkSync(outside, path('state/dsh/elsewhere'));
    expect((await run('compose')).status).toBe(0);
    expect(readdirSync(outside)).toEqual(['kept.yml']);
  });

  test('an edit of an emitted file is drift, even with its note removed', async () => {
    const { run, edit } = project();
    await run('compose', '--target', 'dsh');
    edit(PATCH, (text) => text.replace(/^#.*\n/, '').replace('codeMaxRounds: 3', 'codeMaxRounds: 1'));
    expect([(await run('compose', '--check')).status, (await run('verify-tiers')).status]).toEqual([1, 1]);
  });

  test.each([
    ['orchestration/vocabulary.yaml', 'orchestration/vocabulary/'],
    ['orchestration/case/ours.yaml', 'orchestration/cases/'],
    ['orchestration/model.yml', 'orchestration/models.yaml'],
  ])('%s is not passed over in silence', async (file, place) => {
    const { run, path } = project();
    writeFiles(path(''), { [file]: '' });
    expect(await run('compose')).toMatchObject({ status: 2, stderr: expect.stringContaining(`Move it to ${place}`) });
  });

  test('bad input exits 2 with its place and no stack, and writes nothing', async () => {
    const { run, path } = project();
    const problems = [
      ['tier: T9\n', /^.tiergate\/domains\/site.yaml:1:1: tier cannot be "T9"/m],
      [Buffer.from([0xb2, 0xbf, 0xca, 0xf0]), /site.yaml: not UTF-8 text/],
      ['#'.repeat(1024 * 1024 + 1), /site.yaml: larger than the limit of 1 MiB/],
    ];
    for (const [content, message] of problems) {
      writeFileSync(path('domains/site.yaml'), content);
      const { status, stderr } = await run('compose');
      expect([status, stderr]).toEqual([2, expect.stringMatching(message)]);
      expect(stderr).not.toMatch(/\n\s+at /);
    }
    expect(existsSync(path(COMPOSED))).toBe(false);
  });

  test('the policy is found from a folder below it, or by --root', () => {
    const { folder, path, edit } = project();
    edit('domains/site.yaml', set('tier', 'T2'));
    expect(tiergate(path('roles'), ['compose', '--json']).json.domains.site.tier).toBe('T2');
    expect(tiergate(scratch(), ['compose', '--json', '--root', path('')]).json.domains.site.tier).toBe('T2');
    expect(tiergate(folder, ['compose', '--root', 'nowhere']).status).toBe(2);
  });
});

test('an edit of the policy is seen at once, whatever the snapshot holds', async () => {
  const { run, edit } = project();
  const gear = async () => (await run('plan', '改文案', '--json')).json.gear;
  expect(await gear()).toBe('fast');
  edit(LEVELS, set('tiers.T1.gear', 'slow'));
  expect(await gear()).toBe('slow');
  edit('state/local/snapshot.json', '{"hash":');
  expect(await gear()).toBe('slow');
});

test('a snapshot that came from another checkout cannot stand in for the policy', async () => {
  const [theirs, ours] = [project(), project()];
  await theirs.run('grade', '部署');
  const forged = JSON.parse(theirs.read('state/local/snapshot.json'));
  forged.policy.grading.phrases = '';
  writeFiles(ours.path('state/local'), { 'snapshot.json': JSON.stringify(forged) });
  expect((await ours.run('grade', '部署', '--json')).json.tier).toBe('T3');
});

describe('baseline', () => {
  test('a raise keeps a comment on its line, and leaves alone a domain that shares its anchor', async () => {
    const { run, read, edit } = project();
    edit(BASELINE, (text) =>
      text
        .replace(/general: (.*)/, 'general: &usual $1 # agreed in May')
        .replace(/site: .*/, 'site: *usual')
        .replace(/writing: .*/, 'writing: { <<: *usual }'),
    );
    for (const [domain, value] of [
      ['general', 4],
      ['writing', 5],
    ]) {
      expect((await run('baseline', 'raise', domain, `codeMaxRounds=${value}`, '--reason', 'why')).stderr).toBe('');
    }
    const { general, site, writing } = (await run('compose', '--json')).json.domains;
    expect([general, site, writing].map(({ before }) => before.codeMaxRounds)).toEqual([4, 3, 5]);
    expect(read(BASELINE)).toContain('# agreed in May');
  });

  test('a new domain composes once it is adopted', async () => {
    const { run, read, edit } = project();
    edit('domains/mobile.yaml', { ...NEW_DOMAIN, reviewPolicy: { codeMaxRounds: 2 } });
    const before = read(BASELINE);
    expect([(await run('compose')).status, read(BASELINE)]).toEqual([2, before]);
    expect((await run('baseline', 'adopt', 'mobile', '--json')).json.to).toEqual(rounds('1/4/2/2'));
    expect([(await run('compose')).status, (await run('verify-tiers')).status]).toEqual([0, 0]);
    expect((await run('baseline', 'adopt', 'mobile')).stderr).toContain('already in the baseline');
  });

  test('a raise records the old value, the new one and the reason, and keeps comments', async () => {
    const { run, read } = project();
    const before = read(BASELINE);
    for (const wrong of [
      ['codeMaxRounds=4'],
      ['codeMaxRounds=3', '--reason', 'x'],
      ['codeMaxRounds=5000', '--reason', 'x'],
    ]) {
      expect([(await run('baseline', 'raise', 'site', ...wrong)).status, read(BASELINE)]).toEqual([2, before]);
    }
    await run('baseline', 'raise', 'site', 'codeMaxRounds=4', '--reason', '审计: #1');
    const { domains, history } = parse(read(BASELINE));
    expect(domains.site).toEqual(rounds('1/4/4/2'));
    expect(history.at(-1)).toEqual({
      domain: 'site',
      from: rounds('1/4/3/2'),
      to: rounds('1/4/4/2'),
      reason: '审计: #1',
    });
    expect(read(BASELINE).match(/^#.*/gm)).toEqual(before.match(/^#.*/gm));
  });
});
