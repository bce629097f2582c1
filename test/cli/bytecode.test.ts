import { spawnSync } from 'node:child_process';
import {
  cpSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  statSync,
  truncateSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { emptyEnv, REPO, scratch, tiergate } from '../support/cli.js';

/** A copy of the built package that has never run, in a folder with an awkward name. */
function freshHook() {
  const [folder, cwd] = [join(scratch(), '我的 工具'), scratch({ '.git/HEAD': '' })];
  cpSync(join(REPO, 'dist'), folder, { recursive: true, filter: (path) => !path.includes('.cjs.') });
  const input = JSON.stringify({ hook_event_name: 'UserPromptSubmit', session_id: 's', cwd, prompt: 'fix the typo' });
  const options = { input, env: emptyEnv(cwd), encoding: 'utf8' };
  return {
    folder,
    cwd,
    call: () => spawnSync(process.execPath, [join(folder, 'cli.cjs'), 'hook', 'codex'], options).stdout,
    cache: () => join(folder, `cli/hook.cjs.${process.version}-${process.arch}.cache`),
  };
}

test('the bytecode is made once and then used, as is the snapshot of a policy', () => {
  const { folder, cwd, call, cache } = freshHook();
  tiergate(cwd, ['init']);
  const first = call();
  const made = statSync(cache()).ino;
  expect([first, call()]).toEqual([expect.stringContaining('Tiergate: T1'), first]);
  expect(statSync(cache()).ino).toBe(made);
  expect(existsSync(join(cwd, '.tiergate/state/local/snapshot.json'))).toBe(true);
  expect(readdirSync(join(folder, 'cli')).filter((name) => !/\.(cjs|cache|utf16)$/.test(name))).toEqual([]);
});

test('changed code runs at once, even if its length is the same', () => {
  const { folder, call } = freshHook();
  call();
  const file = join(folder, 'cli/hook.cjs');
  writeFileSync(file, readFileSync(file, 'utf8').replace('enforces these rules', 'ENFORCES THESE RULES'));
  expect(call()).toContain('ENFORCES THESE RULES');
});

test('bytecode that was cut short is made again', () => {
  const { call, cache } = freshHook();
  const first = call();
  const cut = statSync(cache()).size - 50_000;
  truncateSync(cache(), cut);
  expect(call()).toBe(first);
  expect(statSync(cache()).size).toBeGreaterThan(cut);
});

test('bytecode that can be neither read nor replaced stops no call, and leaves nothing behind', () => {
  const { folder, call, cache } = freshHook();
  mkdirSync(cache());
  expect(call()).toContain('Tiergate: T1');
  expect(readdirSync(join(folder, 'cli')).filter((name) => !/\.(cjs|cache|utf16)$/.test(name))).toEqual([]);
});
