import { expect, test } from 'vitest';
import { LIGHT, session } from './task.js';

const ROUNDS = 30;
const start = () => session(LIGHT, { agentPrograms: ['codex'] });
const edit = (s, newText, by) =>
  s.send({ kind: 'write', paths: ['notes.md'], edits: [{ path: 'notes.md', oldText: 'a', newText }], by });
const tool = (s, name) => s.send({ kind: 'tool', tool: { tool: name, input: { id: 1 } }, reads: true });

/** The first round, from 1, in which any call is denied as a loop. */
function stoppedAt(round) {
  const s = start();
  for (let count = 1; count <= ROUNDS; count++) {
    round(s, count);
    if (s.facts.some(({ rule }) => rule === 'loop')) return count;
  }
  return undefined;
}

function wake(s, count) {
  if (count === 1) s.spawn('general-purpose', { name: 'lens', title: 'Correctness lens' });
  else s.send({ kind: 'resume', name: 'lens' });
}

test.each([
  ['one command', (s) => s.run('npm test'), 11],
  ['a look at git', (s) => s.run('git status'), 11],
  ['a piped command', (s) => s.run('npm test 2>&1 | tail -20'), 11],
  ...['npm test | tail -n 20', 'psql -f check.sql', 'pytest jobs/test_mail.py', 'node watcher.js'].map((command) => [
    command,
    (s) => s.run(command),
    11,
  ]),
  ['two commands in turn', (s) => [s.run('npm test'), s.run('cat src/a.ts')], 11],
  ['one edit', (s) => edit(s, 'b'), 11],
  ['one tool call', (s) => tool(s, 'mcp__docs__search'), 11],
  ['a member, while the lead goes on', (s, count) => [s.run('ls', { id: 'm' }), s.run(`ls ${count}`)], 11],
  [
    'a helper that only judges',
    (s, count) => [wake(s, count), s.report('lens', undefined, 'Hm.'), edit(s, `${count}`)],
    7,
  ],
  [
    'reviews by another agent',
    (s, count) => [s.run(`codex exec "review the diff, round ${count}"`), edit(s, `${count}`)],
    6,
  ],
])('%s, again and again, is stopped', (_name, round, at) => {
  expect(stoppedAt(round)).toBe(at);
});

test.each([
  ['tests after an edit', (s) => [edit(s, 'b'), s.run('npm test')]],
  ['tests after a script that edits', (s, count) => [s.run(`sed -i s/a/${count}/ notes.md`), s.run('npm test')]],
  ['edits whose text is not known', (s) => s.write('notes.md')],
  ['a look after each wait', (s) => [s.run('sleep 30'), s.run('ls dist')]],
  ...[
    'gh run view 12',
    'gh pr checks',
    'sleep 5 && make -q',
    'tail -n 20 build.log',
    'kubectl get pods',
    'cd app\ngh run list',
    'docker compose ps',
    'curl localhost:3000',
  ].map((command) => [command, (s) => s.run(command)]),
  ['a tool that polls', (s) => tool(s, 'mcp__ci__get_build_status')],
  ['a command after each prompt', (s) => [s.prompt('continue'), s.run('npm test')]],
  [
    'a member that does the work',
    (s, count) => [wake(s, count), edit(s, `${count}`, { id: 'lens' }), s.report('lens', undefined, 'Done.')],
  ],
  ['other work for another agent', (s, count) => s.run(`codex exec "translate page ${count}"`)],
  ['a search for its name', (s, count) => s.run(`grep -n "codex review" ${count}.md`)],
])('%s is no loop', (_name, round) => {
  expect(stoppedAt(round)).toBeUndefined();
});

test('a stopped call passes again once something has changed', () => {
  const s = start();
  const answers = Array.from({ length: 12 }, () => s.run('npm test'));
  expect([...answers.slice(9), edit(s, 'b'), s.run('npm test')]).toEqual(['none', 'deny', 'deny', 'none', 'none']);
});
