import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { build, transformSync } from 'esbuild';
import glob from 'fast-glob';
import { expect, test, vi } from 'vitest';
import { locatePath } from '../../src/guard/session/places.js';
import { siteOf } from '../../src/hosts/install/site.js';
import { HOSTS, hostFiles } from '../../src/hosts/registry.js';
import { openPolicy } from '../../src/loading/snapshot.js';
import { findWorkspace } from '../../src/storage/workspace.js';
import { emptyEnv, REPO, scratch } from '../support/cli.js';

test('a host that is registered in one place is installed, checked, heard, exported and protected', async () => {
  const program = join(scratch(), 'cli.cjs');
  await build({
    entryPoints: [join(REPO, 'test/hosts/made-up-host.ts')],
    ...{ outfile: program, bundle: true, platform: 'node', mainFields: ['module', 'main'], logLevel: 'error' },
    external: Object.keys(JSON.parse(readFileSync(join(REPO, 'package.json'), 'utf8')).dependencies),
  });
  const cwd = scratch({ '.git/HEAD': '' });
  const run = (args, input = '') =>
    spawnSync(process.execPath, [program, ...args], {
      cwd,
      input,
      env: emptyEnv(join(cwd, '.home')),
      encoding: 'utf8',
    });
  const put = (path) => {
    const call = { tool_name: 'put', tool_input: { path, content: '' }, tool_use_id: path };
    return run(['hook', 'acme'], JSON.stringify({ hook_event_name: 'PreToolUse', session_id: path, cwd, ...call }))
      .stdout;
  };
  expect(run(['install', 'acme']).stderr).toContain('Restart Acme.');
  expect(JSON.parse(run(['doctor', '--json']).stdout)).toMatchObject({ ok: true, hosts: [{ host: 'acme' }] });
  expect(run(['compose', '--target', 'acme']).stdout).toContain('tools: look, sh');
  expect([put('.acme/notes.json'), put('.acme/hooks.json')]).toEqual(['', expect.stringContaining('"deny"')]);
  expect(run(['uninstall', 'acme']).status).toBe(0);
  expect(existsSync(join(cwd, '.acme'))).toBe(false);
});

test.each(HOSTS.flatMap((host) => [false, true].map((moved) => ({ id: host.id, host, moved }))))(
  'every file that the install for $id writes is protected (home moved: $moved)',
  async ({ host, moved }) => {
    const [cwd, home] = [scratch({ '.git/HEAD': '' }), scratch()];
    vi.stubEnv('HOME', home);
    for (const name of HOSTS.flatMap((each) => each.home?.variable ?? []))
      vi.stubEnv(name, moved ? join(home, name.toLowerCase()) : undefined);
    const workspace = findWorkspace({ cwd });
    const wanted = { policy: await openPolicy({ cwd }), watch: false };
    const installer = await host.installer();
    const files = [false, true]
      .flatMap((user) => installer.edits({ ...siteOf({ user }), workspace, cwd }, wanted))
      .map(({ file }) => file);
    const open = files.filter((file) => !locatePath(workspace, cwd, file, hostFiles()).some(({ own }) => own));
    vi.unstubAllEnvs();
    expect(files).not.toEqual([]);
    expect(open).toEqual([]);
  },
);

test('code outside src/hosts names no host, but in the examples of its help', () => {
  // A cursor is also a plain word, and a name that goes on with a version is a model's.
  const words = HOSTS.map(({ id }) => (id === 'cursor' ? '(?<=["\'/.])cursor(?=["\'/])' : id.replace(/-code$/, '')));
  const name = new RegExp(`(?<![a-z.])(?:${words.join('|')})(?![a-z]|-[a-z]+-\\d)`, 'i');
  const naming = glob
    .sync('src/**/*.ts', {
      cwd: REPO,
      ignore: ['src/hosts/**', 'src/generated/**'],
    })
    .flatMap((file) => {
      const source = readFileSync(join(REPO, file), 'utf8').replace(/^ *withExamples\(.*?\);$/gms, '');
      if (!name.test(source)) return [];
      const { code } = transformSync(source, { loader: 'ts', minifyWhitespace: true });
      return name.test(code) ? `${file}: ${name.exec(code)[0]}` : [];
    });
  expect(naming).toEqual([]);
});

test("the docs' table of hosts says what the objects say", () => {
  const rows = readFileSync(join(REPO, 'docs/hosts.md'), 'utf8')
    .split('\n')
    .filter((line) => /^\| `[a-z-]+` \|.*\| (?:yes|no)\b/.test(line))
    .map((line) =>
      line
        .split('|')
        .slice(1, 6)
        .map((cell) => cell.trim().replace(/^(yes|no)\b.*/, '$1')),
    );
  const said = (can) => (can ? 'yes' : 'no');
  const hosts = HOSTS.map(({ id, name, can }) => [
    `\`${id}\``,
    name,
    ...[can.ask, can.holdFinish, can.setLeadModel].map(said),
  ]);
  expect(rows.sort()).toEqual(hosts.sort());
});
