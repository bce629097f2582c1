import { spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, readFileSync, symlinkSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import glob from 'fast-glob';
import { describe, expect, test } from 'vitest';
import { CLI, commitAll, emptyEnv, REPO, scratch, writeFiles } from '../support/cli.js';

const PAGES = glob.sync(['*.md', 'docs/*.md'], { cwd: REPO });
const read = (page) => readFileSync(join(REPO, page), 'utf8');

function blocksOf(page) {
  return [...read(page).matchAll(/^```(\w+)(?: file=(\S+))?\n([\s\S]*?)^```$/gm)]
    .map(([, language, file, code]) => ({ language, file, code }))
    .filter(({ language, file }) => file || language === 'sh' || language === 'js');
}

/** A repository in which the package is installed. */
function userProject() {
  const folder = scratch({ '.gitignore': 'node_modules\n.home\n' });
  commitAll(folder);
  mkdirSync(join(folder, 'node_modules/.bin'), { recursive: true });
  symlinkSync(REPO, join(folder, 'node_modules/tiergate'));
  symlinkSync(CLI, join(folder, 'node_modules/.bin/tiergate'));
  return folder;
}

describe("a page's examples run in order, in a new project", () => {
  test.each(PAGES.filter((page) => blocksOf(page).length > 0))('%s', (page) => {
    const cwd = userProject();
    const env = emptyEnv(join(cwd, '.home'), { PATH: join(cwd, 'node_modules/.bin') + delimiter + process.env.PATH });
    for (const { language, file, code } of blocksOf(page)) {
      if (file) {
        writeFiles(cwd, { [file]: code });
        continue;
      }
      const [program, ...flags] =
        language === 'sh' ? ['bash', '-eo', 'pipefail', '-c'] : ['node', '--input-type=module', '-e'];
      const { status, stdout, stderr } = spawnSync(program, [...flags, code], { cwd, env, encoding: 'utf8' });
      expect(status, `${code}\n${stdout}\n${stderr}`).toBe(0);
    }
  });
});

test.each(['README.md', 'README.zh-CN.md'])('the grades that %s shows are the real ones', (page) => {
  const cwd = userProject();
  const shown = [...read(page).matchAll(/^tiergate (grade .*?) +# (T\d)/gm)];
  expect(shown.map(([, , tier]) => tier)).toEqual(['T1', 'T2', 'T3']);
  for (const [, args, tier] of shown) {
    const { stdout } = spawnSync('bash', ['-c', `node_modules/.bin/tiergate ${args} --json`], {
      cwd,
      env: emptyEnv(cwd),
    });
    expect(JSON.parse(stdout).tier).toBe(tier);
  }
});

test('every link between pages leads to a file and a heading', () => {
  const anchorsOf = (file) =>
    [...read(file).matchAll(/^#+ (.*)/gm)].map(([, title]) =>
      title
        .toLowerCase()
        .replace(/[^\p{L}\p{N} -]/gu, '')
        .replaceAll(' ', '-'),
    );
  const broken = PAGES.flatMap((page) =>
    [...read(page).matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]+))?\)/g)]
      .filter(([, path, anchor]) => {
        const target = path ? join(dirname(page), path) : page;
        return !existsSync(join(REPO, target)) || (anchor && !anchorsOf(target).includes(anchor));
      })
      .map(([link]) => `${page}: ${link}`),
  );
  expect(broken).toEqual([]);
});
