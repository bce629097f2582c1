import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { ledger } from '../guard/ledger.js';
import { commitAll, emptyEnv, scratch, tiergate, writeFiles } from '../support/cli.js';
import { claudeCode, code, jsonl } from './transcripts.js';

const bash = (command) => ['Bash', { command }];
const write = (file_path, content) => ['Write', { file_path, content }];
const TURNS = [
  ['What does the cart do?', bash('cat README.md')],
  ['Fix the typo in the docs', write('docs/a.md', 'Hello\n'), ['Agent', { subagent_type: 'code-reviewer' }]],
  ['Refactor the cart module', write('src/cart.ts', code(200))],
  ['Clean up', bash('terraform destroy'), bash('rm -rf ~')],
  ['Write a migration that drops the orders table', write('db/migrations/1.sql', 'DROP TABLE orders;\n')],
];

/** Plays a host, a person who says yes and reviewers who pass. No command of the session is run. */
function underInstalledHook(cwd) {
  tiergate(cwd, ['install', 'claude-code']);
  commitAll(cwd);
  const { hooks } = JSON.parse(readFileSync(join(cwd, '.claude/settings.local.json'), 'utf8'));
  const send = (name, fields) => {
    const input = JSON.stringify({ hook_event_name: name, session_id: 's', cwd, ...fields });
    const env = emptyEnv(join(cwd, '.home'), { CLAUDE_PROJECT_DIR: cwd });
    const { stdout } = spawnSync(hooks[name][0].hooks[0].command, { shell: true, cwd, env, input, encoding: 'utf8' });
    return JSON.parse(stdout || '{}');
  };
  let serial = 0;
  const call = (tool_name, tool_input) => {
    const fields = { tool_name, tool_input, tool_use_id: `${++serial}` };
    const answer = send('PreToolUse', fields).hookSpecificOutput?.permissionDecision;
    if (answer !== 'deny' && tool_name === 'Write') writeFiles(cwd, { [tool_input.file_path]: tool_input.content });
    if (answer === 'ask') send('PostToolUse', fields);
    return answer;
  };
  return TURNS.map(([prompt, ...calls]) => {
    send('UserPromptSubmit', { prompt });
    const answers = calls.map(([name, input]) => call(name, input));
    const earlier = ledger(cwd, 'round').length;
    const demanded = [...(send('Stop', {}).reason ?? '').matchAll(/"(tiergate-\w+)"/g)];
    for (const [, agent_type] of demanded) {
      call('Agent', { subagent_type: agent_type });
      send('SubagentStop', { agent_id: `${serial}`, agent_type, last_assistant_message: 'VERDICT: pass' });
    }
    if (demanded.length > 0) send('Stop', {});
    const count = (answer) => answers.filter((each) => each === answer).length;
    const gates = ledger(cwd, 'round')
      .slice(earlier)
      .map(({ gate }) => gate);
    return { tier: ledger(cwd, 'finish').at(-1).tier, questions: count('ask'), denials: count('deny'), gates };
  });
}

test('replay and the installed hook give the same answers to the same events', () => {
  const cwd = scratch({ '.gitignore': '.home\n' });
  const live = underInstalledHook(cwd);
  const c = claudeCode('s', cwd);
  let time = 0;
  const rows = TURNS.flatMap(([prompt, ...calls]) => [
    c.user(++time, prompt),
    ...calls.map(([name, input]) => c.tool(++time, name, input)),
  ]);
  writeFiles(cwd, { '.home/.claude/projects/p/s.jsonl': jsonl(rows) });
  expect(tiergate(cwd, ['replay', '--json']).json.sessions[0].turns).toMatchObject(live);
  expect(live.map(({ questions, denials, gates }) => [questions, denials, gates.length])).toEqual([
    [0, 0, 0],
    [0, 1, 0],
    [0, 0, 1],
    [1, 1, 0],
    [1, 0, 3],
  ]);
}, 120_000);
