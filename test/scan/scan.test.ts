import { readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { gradeTask } from '../../src/grading/index.js';
import { openProject } from '../../src/scan/project.js';
import { withRaises } from '../../src/scan/save.js';
import { scanProject } from '../../src/scan/scan.js';
import { RULES, rulesWith } from '../grading/support.js';
import { commitAll, scratch, tiergate, writeFiles } from '../support/cli.js';

const SIGNER = 'package a;\nimport java.security.Signature;\n';
const KEY = `AKIA${'Q7'.repeat(8)}`;

function scan(files, { subjects = [], rules = RULES } = {}) {
  const project = { paths: Object.keys(files), read: (path) => files[path], subjects, defaultBranches: ['main'] };
  return scanProject(rules, project);
}
const proposed = (...args) =>
  scan(...args).proposals.map(({ effect, list, entry }) => `${effect} ${list.join('.')} ${entry}`);

test('raises files by what they hold, and skips comments, tests, generated and vendored code', () => {
  const files = {
    'src/RsaSigner.java': SIGNER,
    'src/(shop)/hostAllowlist.ts': 'export const ALLOWED_HOSTS = [];',
    'app/charges_card.rb': 'Stripe::Charge.create(amount: 1)',
    'ops/web.yaml': 'apiVersion: apps/v1\r\nkind: Deployment\r\n',
    'src/list.ts': '// No bcrypt here.\nlist();',
    'src/Api.java': `// Generated. DO NOT EDIT.\n${SIGNER}`,
    'test/Signer.java': SIGNER,
    'src/Test.java': SIGNER,
    'src/test_utils.java': SIGNER,
    'vendor/Signer.java': SIGNER,
  };
  const entries = ['src/RsaSigner.java', 'src/*shop*/hostAllowlist.ts', 'app/charges_card.rb', 'ops/web.yaml'];
  expect(proposed(files)).toEqual(entries.map((entry) => `raise T3.weakPaths /${entry}`));
  expect(scan(files).proposals[0].evidence).toBe('holds signing or encryption code (line 2)');
  expect(proposed(files, { rules: rulesWith({ team: 'T1: { paths: [src/, app/, ops/] }' }) })).toEqual([]);
});

test('a saved raise names one file, and not its namesakes', () => {
  const { text } = withRaises(undefined, scan({ 'index.java': SIGNER }).proposals);
  const tierOf = (path) => gradeTask(rulesWith({ team: text }), { text: '', paths: [path] }).tier;
  expect(['index.java', 'web/index.java'].map(tierOf)).toEqual(['T3', 'T1']);
});

test('proposes misleading names, everyday words and owned folders, but only for a person to accept', () => {
  const files = {
    'src/infra/logger.ts': 'log();',
    'src/auth/check.ts': 'compare(password);',
    'src/auth/__init__.py': '',
    'src/rates/a.ts': 'a();',
    '.github/CODEOWNERS': '* @acme/security\n/src/rates @acme/payments\n/docs/ @acme/writers\n',
  };
  const subjects = [...Array(6).fill('Speed up the database view'), ...Array(9).fill('Tidy'), 'Rotate the password'];
  expect(proposed(files, { subjects })).toEqual([
    'lowering T2.subjects database',
    'lowering T1.paths /src/infra/logger.ts',
    'hint T3.weakPaths /src/rates/',
  ]);
  expect(withRaises(undefined, scan(files, { subjects }).proposals).added).toEqual([]);
});

test.each([
  ['on: push', 'steps: [{ run: kubectl apply -f k8s }]', true],
  ['on: { push: { branches: [main] } }', 'steps: [{ uses: acme/deploy-site@v1 }]', true],
  ['on: [push]', 'environment: { name: production }', true],
  ['on: push', 'steps: [{ run: npm test }, { run: echo deploy }]', false],
  ['on: { push: { tags: [v*] } }', 'steps: [{ run: kubectl apply -f k8s }]', false],
  ['on: { push: { branches: [next] } }', 'steps: [{ run: kubectl apply -f k8s }]', false],
  ['on: pull_request', 'steps: [{ run: kubectl apply -f k8s }]', false],
  ['on: push', `if: "startsWith(github.ref, 'refs/tags')", environment: production`, false],
  ['on: [', 'environment: production', false],
])('a workflow with %s and %s: a push deploys is %s', (on, job, deploys) => {
  const found = proposed({ '.github/workflows/a.yml': `${on}\njobs: { a: { ${job} } }` });
  expect(found).toEqual(deploys ? ['raise actions.deploy.branches main'] : []);
});

test('a GitLab job deploys unless a person starts it', () => {
  const found = (more) => proposed({ '.gitlab-ci.yml': `ship: { script: [helm upgrade a b], ${more} }` }).length;
  expect([found('only: [main]'), found('when: manual'), found('only: [tags]')]).toEqual([1, 0, 0]);
});

test('lists the outermost folders whose files share a tier', () => {
  const { folders } = scan({ 'db/migrations/1.py': '', 'src/a/b.ts': '', 'src/c.ts': '', 'src/auth.ts': '' });
  expect(folders.map(({ tier, folder, mixed }) => [tier, folder, mixed].join())).toEqual([
    'T3,db/,false',
    'T3,src/,true',
    'T1,src/a/,false',
    'T1,src/,true',
  ]);
});

test('reads no binary file and follows no link, even one that took the place of a tracked folder', () => {
  const outside = scratch({ 'Signer.java': SIGNER });
  const folder = scratch({ 'lib/Signer.java': '', 'blob.java': `\0${SIGNER}` });
  commitAll(folder);
  rmSync(join(folder, 'lib'), { recursive: true });
  symlinkSync(outside, join(folder, 'lib'));
  symlinkSync(join(outside, 'Signer.java'), join(folder, 'Link.java'));
  expect(scanProject(RULES, openProject(folder, folder))).toMatchObject({ files: 4, proposals: [] });
});

test("--write saves raises that take effect, prints no secret, and keeps the team's edits", () => {
  const folder = scratch({ 'src/Signer.java': SIGNER, 'src/Other.java': SIGNER, 'src/keys.js': `id = '${KEY}'` });
  commitAll(folder);
  const file = join(folder, '.tiergate/orchestration/vocabulary/scan.yaml');
  const { stdout } = tiergate(folder, ['scan', '--write']);
  expect(stdout).toContain('src/keys.js');
  expect(stdout + readFileSync(file, 'utf8')).not.toContain(KEY);
  expect(tiergate(folder, ['grade', '--path', 'src/Signer.java', '--json']).json.tier).toBe('T3');

  const edited = `${readFileSync(file, 'utf8').replace(/.*Other.*\n/, '')}# Ours.\nT2: { subjects: [shelf] }\n`;
  writeFileSync(file, edited.replaceAll('\n', '\r\n'));
  writeFiles(folder, { 'src/New.java': SIGNER });
  expect(tiergate(folder, ['scan', '--write', '--json']).json.saved.added).toMatchObject([{ entry: '/src/New.java' }]);
  const saved = readFileSync(file, 'utf8');
  expect(saved).toMatch(/New\.java.*\r\n[\s\S]*# Ours\.\r\nT2: \{ subjects: \[ ?shelf ?\] \}/);
  expect(saved).not.toContain('Other');
});
