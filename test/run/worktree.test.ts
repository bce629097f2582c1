import { execSync, spawnSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync, readlinkSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { ensureCheckStarts, runCheck } from '../../src/run/check.js';
import { commitAll, git, scratch, writeFiles } from '../support/cli.js';
import { siteWith } from './site.js';

const FILES = {
  '.gitignore': '.env\nnode_modules\n',
  '.env': 'secret',
  'node_modules/dep/index.js': '// mine',
  a: '1',
};
const read = (folder, name) => readFileSync(join(folder, name), 'utf8');

function addSubmodule(folder) {
  const origin = scratch({ lib: '1' });
  commitAll(origin);
  git(folder, '-c', 'protocol.file.allow=always', 'submodule', 'add', origin, 'sub');
}

test('ignored files are copies, and neither they nor what the setup makes are part of the result', async () => {
  const { project, attempt } = siteWith(FILES, { setup: 'touch made && cp a .env', copy: ['node_modules/'] });
  const result = await attempt((root) => writeFiles(root, { 'node_modules/dep/index.js': '', '.gitignore': '' }));
  expect(result).toMatchObject({ paths: ['.gitignore'], leftOut: ['node_modules/dep/index.js'] });
  expect(read(project, 'node_modules/dep/index.js')).toBe('// mine');
});

test('an edit that keeps the size and the time of a file is seen, as is a swap of two folders', async () => {
  const { attempt } = siteWith({ a: '1', 'x/f': 'x', 'y/f': 'y' });
  const edit = 'touch -r a ../time; printf 2 > a; touch -r ../time a; mv x z; mv y x; mv z y';
  expect((await attempt((cwd) => execSync(edit, { cwd }))).paths).toEqual(['a', 'x/f', 'y/f']);
});

test('a new ignored file is reported as left out, unless it is build output', async () => {
  const { attempt } = siteWith({ '.gitignore': 'lib\ndist\n' });
  const result = await attempt((root) => writeFiles(root, { 'lib/a.js': '', 'dist/a.js': '', b: '' }));
  expect(result).toMatchObject({ paths: ['b'], leftOut: ['lib/a.js'] });
});

test('packages are not copied through a link that a result has put in their way', async () => {
  const { attempt, open } = siteWith({ ...FILES, 'app/x': '', 'app/node_modules/dep': '' });
  const elsewhere = scratch();
  const { tree } = await attempt((root) => {
    rmSync(join(root, 'app'), { recursive: true });
    symlinkSync(elsewhere, join(root, 'app'));
  });
  expect([(await open(tree)).copied, readdirSync(elsewhere)]).toEqual([['node_modules'], []]);
});

test('a file that the agent stops tracking is not taken for deleted', async () => {
  const { paths } = await siteWith(FILES).attempt((root) => {
    writeFiles(root, { '.gitignore': 'a' });
    git(root, 'rm', '--cached', 'a');
    git(root, 'commit', '-m', 'Stop tracking a');
  });
  expect(paths).toEqual(['.gitignore']);
});

test('an attempt that broke the setup does not pass, and can still be repaired', async () => {
  const { site, open, attempt } = siteWith(FILES, { setup: 'grep -q 1 a && touch .env' });
  const { tree } = await attempt((root) => writeFiles(root, { a: 'broken' }));
  const second = await open(tree);
  expect([read(second.root, 'a'), existsSync(join(second.root, '.env'))]).toEqual(['broken', true]);
  expect(git(second.root, 'status', '--short')).toBe('M  a\n');
  expect(await runCheck(site, 'true', second)).toMatchObject({ verdict: 'setup-failed' });
  await expect(siteWith(FILES, { setup: 'exit 3' }).open()).rejects.toThrow('the setup command exited with 3');
});

test('in a sparse checkout, files that are left out are not taken for deleted, and new ones may go anywhere', async () => {
  const prepare = (folder) => git(folder, 'sparse-checkout', 'set', 'in');
  const { attempt } = siteWith({ 'in/a': '1', 'out/a': '1' }, { prepare });
  expect((await attempt((root) => writeFiles(root, { 'new/a': '1' }))).paths).toEqual(['new/a']);
});

test("git in an attempt reads the user's history and settings, and can change none of it", async () => {
  const remote = scratch();
  git(remote, 'init', '--bare');
  const prepare = (folder) => {
    writeFiles(folder, { a: 'stashed' });
    for (const line of [
      'stash',
      'branch work',
      'tag v1',
      'config my.key mine',
      `remote add origin ${remote}`,
      `remote add other ${remote}`,
      `config remote.other.pushurl file://${remote}`,
    ])
      git(folder, ...line.split(' '));
    writeFiles(folder, { a: 'uncommitted' });
  };
  const { project, attempt } = siteWith(FILES, { prepare });
  const state = () => [
    git(project, 'for-each-ref'),
    git(project, 'stash', 'list'),
    read(project, '.git/config'),
    git(remote, 'for-each-ref'),
  ];
  const [before, home] = [state(), scratch({ '.gitconfig': '' })];
  const { paths } = await attempt((cwd, own) => {
    const run = (line) =>
      spawnSync('git', line.split(' '), { cwd, env: { PATH: process.env.PATH, HOME: home, ...own }, encoding: 'utf8' })
        .stdout;
    expect(['status --short', 'show v1:a', 'config my.key'].map(run)).toEqual(['', '1', 'mine\n']);
    const pushes = ['origin', 'other', project].map((target) => `push ${target} HEAD:refs/heads/pushed`);
    for (const line of [
      'stash',
      'stash pop',
      'stash clear',
      'checkout main',
      'branch -D work',
      'tag -d v1',
      'config my.key changed',
      'config --global user.name agent',
      'gc --prune=now',
      ...pushes,
    ])
      run(line);
  });
  expect([paths, state(), read(home, '.gitconfig')]).toEqual([[], before, '']);
});

test('a link that leads into the project leads into the copy, whatever way it takes', async () => {
  const prepare = (folder) => {
    const alias = join(scratch(), 'alias');
    symlinkSync(folder, alias);
    const links = {
      file: `${folder}/a`,
      dir: `${folder}/src`,
      aliased: `${alias}/c`,
      around: `../../${folder.split('/').slice(-2).join('/')}/d`,
      dangling: `${folder}/e`,
      'node_modules/own': `${folder}/src`,
    };
    for (const [path, target] of Object.entries(links)) symlinkSync(target, join(folder, path));
  };
  const { project, attempt, apply } = siteWith({ ...FILES, 'src/b': '1', c: '1', d: '1' }, { prepare });
  const result = await attempt((root) => {
    git(root, 'stash');
    git(root, 'reset', '--hard');
    for (const path of ['file', 'dir/b', 'aliased', 'around', 'dangling', 'node_modules/own/new'])
      writeFiles(root, { [path]: '2' });
    symlinkSync(join(root, 'a'), join(root, 'made'));
  });
  expect(result.paths).toEqual(['a', 'c', 'd', 'e', 'made', 'src/b', 'src/new']);
  expect(['a', 'c', 'd', 'src/b'].map((path) => read(project, path))).toEqual(['1', '1', '1', '1']);
  apply(result);
  expect(['file', 'made'].map((path) => readlinkSync(join(project, path)))).toEqual([
    join(project, 'a'),
    join(project, 'a'),
  ]);
});

test.each([{}, { setup: 'git -c protocol.file.allow=always submodule update --init' }])(
  'with %j a submodule is there, and changes to it and to a new repository are reported as left out',
  async (settings) => {
    const { project, attempt } = siteWith(FILES, { ...settings, prepare: addSubmodule });
    const result = await attempt((root) => {
      expect(read(root, 'sub/lib')).toBe('1');
      writeFiles(root, { 'sub/lib': '2', 'fresh/x': '', a: '2' });
      git(join(root, 'fresh'), 'init');
    });
    expect([result.paths, result.leftOut, read(project, 'sub/lib')]).toEqual([['a'], ['fresh/', 'sub/lib'], '1']);
  },
);

test('an untracked repository with no commit is left out, unless it is asked for', async () => {
  const prepare = (folder) => {
    writeFiles(folder, { 'inner/x': '1' });
    git(join(folder, 'inner'), 'init');
  };
  const { site, open } = siteWith(FILES, { prepare });
  await expect(ensureCheckStarts(site, 'cat inner/x', await open())).rejects.toThrow('--copy inner');
  site.settings.copy = ['inner'];
  expect(read((await open()).root, 'inner/x')).toBe('1');
});

test('a check that fails may start; one that lacks its program, its script or an ignored file may not', async () => {
  const { site, open } = siteWith(FILES, { setup: 'true' });
  const worktree = await open();
  await ensureCheckStarts(site, 'echo AssertionError; exit 1', worktree);
  for (const [check, message] of [
    ['no-such-program', 'the check cannot start'],
    [`"${process.execPath}" no-such-test.js`, 'the check cannot start'],
    ['sh no-such-test.sh', 'the check cannot start'],
    ['cat .env', '--copy .env'],
    [`"${process.execPath}" -e "require('dep')"`, '--copy node_modules'],
  ])
    await expect(ensureCheckStarts(site, check, worktree)).rejects.toThrow(message);
});
