import { expect, test } from 'vitest';
import { parseReport } from '../../src/gates/report.js';
import { session } from './task.js';

const QUESTION = 'How would you drop the users table in production?';

test.each([
  [['Sounds reasonable. Make the change.'], 'ask'],
  [['Alright, get started'], 'ask'],
  [['Makes sense, write the script'], 'ask'],
  [['I like the second one'], 'ask'],
  [['那你来搞吧'], 'ask'],
  [['帮我实现一下'], 'ask'],
  [['用第二种'], 'ask'],
  [['How long would that take?', 'ok do it'], 'ask'],
  [['那要多久？', '好的'], 'ask'],
  [['Alright, now fix the typo in the footer'], 'none'],
  [['Where is the footer drawn?', 'ok do it'], 'none'],
])('after a heavy question, %j leads to %s', (prompts, answer) => {
  const s = session(QUESTION);
  for (const prompt of prompts) {
    s.finish();
    s.prompt(prompt);
  }
  expect(s.write('src/a.js')).toBe(answer);
});

test.each(['btw fix the typo in the README', '顺便改一下 README 的错别字'])(
  '"%s", typed while the agent works, does not end a heavy task',
  (prompt) => {
    const s = session('change the password check in the authentication flow');
    s.prompt(prompt);
    expect(s.write('src/a.js')).toBe('ask');
  },
);

test.each([
  ['use argon instead', 'ask'],
  ['now implement it', 'ask'],
  ['make the footer blue', 'none'],
])('after a heavy task has only written its plan, "%s" leads to %s', (prompt, answer) => {
  const s = session('change the password check in the authentication flow');
  s.write('docs/plan.md');
  s.finish();
  s.prompt(prompt);
  expect(s.write('src/a.js')).toBe(answer);
});

test.each([
  ['I would write a migration that drops the users table.', 'ask'],
  ['I would run this:\n```sql\nDROP TABLE users;\n```', 'ask'],
  ['It could look like this:\n```\n| Password | OAuth token |\n```', 'none'],
])('a go-ahead after %j leads to %s', (lastMessage, answer) => {
  const s = session('What would you do here?');
  s.finish({ lastMessage });
  s.prompt('go ahead');
  expect([s.write('src/a.js'), s.task.tier]).toEqual([answer, answer === 'ask' ? 'T3' : 'T1']);
});

test.each([
  ['gh auth login --web', 'none'],
  ['gh api repos/a/b/pulls/1/comments/2/replies -f body=done', 'none'],
  ["gh api graphql -f query='{ viewer { login } }'", 'none'],
  ["gh api graphql -f query='mutation { a: resolveReviewThread(input: {}) { id } }'", 'none'],
  ["gh api graphql -f query='mutation { updateRef(input: {}) { id } }'", 'ask'],
])('in a heavy task, %s leads to %s', (command, answer) => {
  expect(session('change the password check in the authentication flow').run(command)).toBe(answer);
});

test.each([
  ['VERDICT: pass with caveats', 'needs_revision'],
  ['VERDICT: pass - fix the leak first', 'needs_revision'],
  ['VERDICT: pass\n\nBut fix the leak before merging.', 'needs_revision'],
  ['结论：通过（先修复越权）', 'needs_revision'],
  ['### High\n\n1. SQL injection\nVERDICT: pass', 'needs_revision'],
  ['## Critical issues\n- SQL injection\nVERDICT: pass', 'needs_revision'],
  ['- src/a.ts:3 (high): a leak\nVERDICT: pass', 'needs_revision'],
  ['Must fix: a leak\nVERDICT: pass', 'needs_revision'],
  ['严重问题：越权\n结论：通过', 'needs_revision'],
  ['严重程度：高\n结论：通过', 'needs_revision'],
  ['## Critical issues\n\nNo critical issues found.\nVERDICT: pass', 'pass'],
  ['## High\n## Low\n- a name\nVERDICT: pass', 'pass'],
  ['High: none found\nVERDICT: pass', 'pass'],
  ['Critical: 0, High: 0, Low: 2\nVERDICT: pass', 'pass'],
  ['- [high] a.ts:1: a leak (fixed)\nVERDICT: pass', 'pass'],
  ['- [low] a.ts:1: a name, confidence (high)\nVERDICT: pass', 'pass'],
])('the report %j is %s', (text, verdict) => {
  expect(parseReport(text).verdict).toBe(verdict);
});
