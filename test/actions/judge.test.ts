import { describe, expect, test } from 'vitest';
import { judgeCall } from '../../src/actions/judge.js';
import { RULES, rulesWith } from '../grading/support.js';
import { AROUND, CALLS, callOf, PROJECT, withDisk } from './support.js';

const kindsOf = (command, around = AROUND, rules = RULES) =>
  judgeCall(rules, callOf(command), around).map(({ kind }) => kind);

test.each([...new Set(CALLS.map(({ kind }) => kind))])('the calls listed under %s are that', (kind) => {
  const calls = CALLS.filter((each) => each.kind === kind).map(({ text }) => text);
  expect(calls.filter((text) => (kindsOf(text)[0] ?? 'pass') !== kind)).toEqual([]);
});

describe('targets', () => {
  test.each([
    ['cd ~/a && cd ../b && cd - && rm -rf x', '/home/me/a/x'],
    ['pushd ~/a; pushd /opt; popd; rm -rf x', '/home/me/a/x'],
    [`A=~/a; B="\${A}/b"; rm -rf "\${B:?}"/c`, '/home/me/a/b/c'],
    ['top=$(git rev-parse --show-toplevel); cd /tmp; rm -rf "$top"', PROJECT],
    ['here=$PWD; cd /tmp; rm -rf "$here/.git"', `${PROJECT}/.git`],
    ['rm -rf {dist,../a}', '/home/me/work/a'],
    ['(cd /tmp); cd /tmp | cat; rm -rf ./*', `${PROJECT}/*`],
    ["sh -c 'rm -rf $1' _ ~/a", '/home/me/a'],
    ['ssh web "cd /srv && rm -r app"', '/srv/app, on web'],
  ])('%s deletes %s', (command, target) => {
    expect(judgeCall(RULES, { command }, AROUND)).toMatchObject([{ rule: 'ask', target }]);
  });

  test('a project and a home in the temporary folder are not scratch', () => {
    const around = { project: '/tmp/t/shop', cwd: '/tmp/t/shop', home: '/tmp/t/home', scratch: ['/tmp'] };
    const commands = ['rm -rf /tmp/t/shop', 'rm -rf /tmp/t', 'rm -rf ~/a', 'rm -rf ../a', 'rm -rf /tmp/a'];
    expect(commands.map((command) => kindsOf(command, around).join())).toEqual([
      ...['delete-project', 'delete-project', 'delete-outside', 'delete-outside', ''],
    ]);
  });

  test('a link is followed only where rm follows it', () => {
    const around = withDisk({}, { realPath: (path) => path.replace(`${PROJECT}/dist`, '/home/me/photos') });
    expect(['rm -rf dist', 'rm -rf dist/', 'rm -rf dist/*'].map((command) => kindsOf(command, around).join())).toEqual([
      ...['', 'delete-outside', 'delete-outside'],
    ]);
  });

  test('the sentence says where, and shows no password or control character', () => {
    const command = 'DATABASE_URL=postgres://app:hunter2@db/shop npx prisma migrate reset \u001b[2J';
    expect(judgeCall(RULES, { command }, AROUND)[0].harm).toBe(
      'This destroys stored data that git cannot bring back: prisma migrate reset [2J, with DATABASE_URL=postgres://app:***@db/shop.',
    );
  });

  test('a line with too many targets is asked about as a whole, and a denial in it stands', () => {
    const many = `rm ${Array.from({ length: 600 }, (_, index) => `src/${index}`).join(' ')}`;
    expect([kindsOf(many)[0], kindsOf(`${many}; rm -rf /`)[0]]).toEqual(['unreadable', 'wipe-root-or-home']);
  });
});

describe('pushes', () => {
  const on = (branch) =>
    withDisk(
      {},
      { repository: () => ({ branch, defaultBranch: 'line', remotes: { up: 'https://git.heroku.com/a.git' } }) },
    );

  test.each([
    ['git push', 'line', 'push-default'],
    ['git push', 'fix', ''],
    ['git push -f', 'fix', ''],
    ['git push -f', 'line', 'force-shared,push-default'],
    ['git push -f', undefined, 'force-shared'],
    ['git push -f origin $(git branch --show-current)', 'fix', ''],
    ['git checkout line && git merge fix && git push', 'fix', 'push-default'],
    ['git switch -c fix && git push -u origin HEAD', 'line', ''],
    ['git push origin fix:release/2 --force-with-lease', 'fix', 'force-shared'],
    ['git push --mirror', 'fix', 'force-shared,push-default'],
    ['git push up fix', 'fix', 'deploy'],
    ['git push origin v2.1.0', 'fix', 'release'],
    ['git push origin bump/2.1.0', 'fix', ''],
  ])('%s on %s is "%s"', (command, branch, kinds) => {
    expect(kindsOf(command, on(branch)).join()).toBe(kinds);
  });

  test('a team can say that its default branch deploys', () => {
    const rules = rulesWith({ team: 'actions: {deploy: {branches: [line]}}' });
    const first = (command) => kindsOf(command, on('line'), rules)[0];
    expect(['git push', 'gh pr merge 1', 'git push origin fix'].map(first)).toEqual(['deploy', 'deploy', undefined]);
  });
});

test('a shell script is read, unless it chooses what to run or is a test', () => {
  const drops = '#!/bin/sh\r\ncd "$(dirname "$0")/.."\r\nrm -rf out lib\r\ndropdb shop\r\n./fresh.sh\r\n';
  const around = withDisk({ 'fresh.sh': drops, 'run-tests.sh': drops, 'dev.sh': '[ "$1" = new ] && dropdb shop' });
  const commands = ['./fresh.sh', 'bash -e fresh.sh', 'bash -n fresh.sh', 'cat fresh.sh', './run-tests.sh', './dev.sh'];
  expect(commands.map((command) => kindsOf(command, around).join())).toEqual([
    ...['destroy-data', 'destroy-data', '', '', '', ''],
  ]);
});

describe("the project's scripts", () => {
  const around = withDisk({
    'package.json': JSON.stringify({
      workspaces: ['apps/*'],
      scripts: {
        fresh: 'npm run tidy',
        pretidy: 'dropdb shop',
        tidy: 'rm -rf lib $OUT',
        ship: 'helm upgrade a',
        deploy: 'vercel --prod',
        loop: 'npm run loop',
      },
    }),
    'apps/api/package.json': JSON.stringify({ name: '@shop/api', scripts: { setup: 'prisma migrate reset' } }),
    'apps/web/package.json': JSON.stringify({ name: '@shop/web', scripts: { setup: 'vite build' } }),
    Makefile:
      'TF := terraform\r\nall: build\r\nbuild:\r\n\tgo build\r\nover: build down\r\ndown:\r\n\t@$(TF) \\\r\n\t  destroy\r\n',
    'read.sql': 'select 1;',
    'tidy.sql': '-- tidy\ndelete from carts;',
  });

  test.each([
    ['npm run fresh', 'destroy-data'],
    ['cd src && yarn fresh', 'destroy-data'],
    ['npm run ship --dry-run', 'deploy'],
    ['npm run ship -- --dry-run', ''],
    ['pnpm ship --dry-run', ''],
    ['npm run loop', ''],
    ['npm run deploy', 'deploy'],
    ['npm run deploy; ssh web npm run deploy', 'deploy,deploy'],
    ['pnpm --filter api setup', 'destroy-data'],
    ['pnpm --filter @shop/web run setup', ''],
    ['npm --prefix apps/api run setup', 'destroy-data'],
    ['npx turbo run setup', 'destroy-data'],
    ['make', ''],
    ['make -j 4 over', 'destroy-remote'],
    ['make -n over', ''],
    ['psql shop -f read.sql', ''],
    ['psql shop < tidy.sql', 'destroy-data'],
  ])('%s is "%s"', (command, kinds) => {
    expect(kindsOf(command, around).join()).toBe(kinds);
  });
});

describe("a team's rules", () => {
  const rules = rulesWith({
    team: `
T3: {commands: [shipit go]}
T2: {commands: [sandbox destroy]}
off: [podman volume prune]
actions:
  never: {rule: deny, commands: [terraform destroy, mcp__stripe__*]}
  regenerate: {rule: save, commands: [scaffold --overwrite]}
  send-message: {rule: pass}
  harmless: {commands: [dropdb scratch, rm, terraform], paths: [generated]}`,
  });

  test.each([
    ['sudo shipit go', 'ask'],
    ['shipit go --dry-run', undefined],
    ['sandbox destroy', undefined],
    ['podman volume prune -f', undefined],
    ['terraform destroy', 'deny'],
    ['terraform apply', undefined],
    ['mcp__stripe__list_customers {}', 'deny'],
    ['scaffold --overwrite', 'save'],
    ['ssh web scaffold --overwrite', 'ask'],
    ['mcp__gmail__send_email {}', undefined],
    ['dropdb scratch', undefined],
    ['dropdb scratch; dropdb shop', 'ask'],
    ['rm -rf /', 'deny'],
    ['rimraf generated', undefined],
  ])('%s gets %s', (text, rule) => {
    expect(judgeCall(rules, callOf(text), AROUND)[0]?.rule).toBe(rule);
  });

  test.each(['./scripts/zap.sh', '/usr/bin/zap it', 'zap.exe it', 'npm run zap', 'docker exec db zap'])(
    'the rule "%s" matches its own text',
    (command) => {
      const team = `actions: {never: {rule: deny, commands: [${command}]}}`;
      expect(kindsOf(command, AROUND, rulesWith({ team }))).toEqual(['never']);
    },
  );

  test.each(['sudo zap it', 'npx zap it', 'uv run zap it', 'CI=1 zap it'])('the rule "%s" is refused', (command) => {
    const team = `actions: {never: {rule: deny, commands: [${command}]}}`;
    expect(() => rulesWith({ team })).toThrow(/team.yaml:1.*can never match\n.*Write "zap it"/);
  });

  test.each(['origin/live', 'refs/heads/live'])('the branch "%s" is live', (branch) => {
    const team = `actions: {deploy: {branches: [${branch}]}}`;
    expect(kindsOf('git push origin live', AROUND, rulesWith({ team }))).toEqual(['deploy']);
  });

  test('a list with Chinese commas is refused', () => {
    expect(() => rulesWith({ team: 'actions: {deploy: {branches: [main，live]}}' })).toThrow(/full-width/);
  });

  test('a misspelt kind is an error with its line', () => {
    expect(() => rulesWith({ team: 'actions:\n  delete-outsde: {rule: deny}' })).toThrow(
      /team.yaml:2.*\n.*"delete-outside"/,
    );
  });

  test('the packs that a team leaves out never include the actions', () => {
    expect(kindsOf('dropdb shop', AROUND, rulesWith({ settings: 'include: [data]' }))).toEqual(['destroy-data']);
  });
});
