import { spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, readFileSync, symlinkSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import glob from 'fast-glob';
import { describe, expect, test } from 'vitest';
import { ORDER } from '../../.dependency-cruiser.mjs';
import { CLI, commitAll, emptyEnv, REPO, scratch, tiergate, writeFiles } from '../support/cli.js';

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

test.each([
  ['Add a CSV export to the reports page', ['README.md', 'docs/walkthrough.md']],
  ['给报表页新增 CSV 导出功能', ['README.zh-CN.md', 'docs/walkthrough.zh-CN.md']],
])('the exchange about "%s" is what the guard really says', (feature, pages) => {
  const cwd = userProject();
  const send = (hook_event_name, fields) => {
    const input = JSON.stringify({ hook_event_name, session_id: 's', cwd, ...fields });
    return tiergate(cwd, ['hook', 'claude-code'], { input }).stdout;
  };
  const call = (tool_name, tool_input) => send('PreToolUse', { tool_name, tool_input });
  const content = 'export function cell(row) {\n  return String(row);\n}\n'.repeat(20);
  let said = send('UserPromptSubmit', { prompt: 'Clean up the test data' });
  said += call('Bash', { command: 'psql -h db.example.com -c "DROP TABLE orders"' });
  said += send('UserPromptSubmit', { prompt: feature });
  call('Write', { file_path: 'src/export.ts', content });
  writeFiles(cwd, { 'src/export.ts': content });
  said += send('Stop', {});
  call('Agent', { subagent_type: 'tiergate-reviewer' });
  send('SubagentStop', { agent_id: '1', agent_type: 'tiergate-reviewer', last_assistant_message: 'VERDICT: pass' });
  const finished = send('Stop', {});
  expect(finished).not.toContain('block');
  said += finished;

  for (const page of pages) {
    expect(read(page)).toContain(feature);
    const shown = read(page).match(/Tiergate: [^…\n]+/g);
    for (const line of shown) expect(said.replaceAll('\\"', '"')).toContain(line.trim());
  }
});

test('the architecture lists the parts in the order that imports must follow', () => {
  const listed = [...read('docs/architecture.md').matchAll(/^\d+\. `([\w-]+)(?:\/|(\.ts))`/gm)];
  expect(listed.map(([, name, extension = '']) => name + extension)).toEqual(ORDER);
});

test('the README links to every page', () => {
  const pages = PAGES.filter((page) => page.startsWith('docs/'));
  for (const readme of ['README.md', 'README.zh-CN.md'])
    expect(pages.filter((page) => !read(readme).includes(`(${page})`))).toEqual([]);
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
