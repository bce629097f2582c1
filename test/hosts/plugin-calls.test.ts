import { expect, test } from 'vitest';
import { eventOfCall as dsh } from '../../src/hosts/dsh/calls.js';
import { eventOfCall as opencode, unquoted } from '../../src/hosts/opencode/calls.js';
import { eventOfCall as pi } from '../../src/hosts/pi/tools.js';

const HOSTS = { dsh, opencode, pi };
const whole = { kind: 'write', paths: ['a.js'], edits: [{ path: 'a.js', newText: 'new' }] };
const edited = { kind: 'write', paths: ['a.js'], edits: [{ path: 'a.js', oldText: 'old', newText: 'new' }] };
const sql = { query: 'select 1' };

test.each([
  ['pi', 'write', { path: '@a.js', content: 'new' }, whole],
  ['pi', 'edit', { path: 'a.js', edits: [{ oldText: 'old', newText: 'new' }] }, edited],
  ['pi', 'edit', { path: 'a.js', oldText: 'old', newText: 'new' }, edited],
  ['pi', 'powershell', { command: 'Get-Date' }, { kind: 'command', command: 'Get-Date' }],
  ['pi', 'mcp__db__execute_sql', sql, { kind: 'tool', tool: { input: sql } }],
  ['dsh', 'write', { file_path: 'a.js', content: 'new' }, whole],
  ['dsh', 'edit', { file_path: 'a.js', old_string: 'old', new_string: 'new' }, edited],
  ['dsh', 'str_replace_editor', { command: 'create', path: 'a.js', file_text: 'new' }, whole],
  ['dsh', 'mcp__db__execute_sql', sql, { kind: 'tool', tool: { input: sql } }],
  ['opencode', 'write', { filePath: 'a.js', content: 'new' }, whole],
  ['opencode', 'edit', { filePath: 'a.js', oldString: 'old', newString: 'new' }, edited],
  ['opencode', 'edit', { filePath: 'a.js', oldString: 'a', newString: 'b', replaceAll: true }, { edits: [] }],
  [
    'opencode',
    'apply_patch',
    { patchText: '*** Begin Patch\n*** Delete File: a.js\n*** End Patch' },
    { paths: ['a.js'] },
  ],
  ['opencode', 'task', { task_id: 'ses_1', subagent_type: 'general' }, { kind: 'resume', name: 'ses_1' }],
  ['opencode', 'db_execute_sql', sql, { kind: 'tool', tool: { input: sql } }],
])("%s's %s carries what it does (%#)", (host, tool, args, event) => {
  expect(HOSTS[host](tool, 'call', args, [])).toMatchObject(event);
});

test.each([
  ['"deploy the \\"new\\" build"', 'deploy the "new" build'],
  ['"explain this"\npiped "text"', 'explain this\npiped "text"'],
  ['rename "old name" now', 'rename "old name" now'],
])('the quotes that "opencode run" adds are taken off %j', (given, typed) => {
  expect(unquoted(given)).toBe(typed);
});
