// The look at a repository of 50,000 files, against `node -e 0`. Run: npx tsx bench/finish.ts
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { git } from '../src/storage/git.js';
import { CLI, compareWithBareNode, scratchFolder, timeNode } from './support/commands.js';

const FOLDERS = 1000;
const FILES_IN_EACH = 50;

const cwd = scratchFolder();
for (let folder = 0; folder < FOLDERS; folder++) {
  mkdirSync(join(cwd, `part${folder}`));
  for (let file = 0; file < FILES_IN_EACH; file++)
    writeFileSync(join(cwd, `part${folder}/${file}.js`), `f(${file});\n`);
}
const env = { PATH: process.env.PATH, HOME: cwd };
const identity = ['-c', 'user.name=bench', '-c', 'user.email=bench@example.invalid'];
for (const args of [['init'], ['add', '-A'], [...identity, 'commit', '-qm', 'start']]) git(cwd, args, { env });
// Git reads again each file that is as new as its index, so the index is rewritten once the files have aged.
await new Promise((resolve) => setTimeout(resolve, 1100));
git(cwd, ['status'], { env });

const args = ['hook', 'claude-code'];
const inputOf = (event: object): string => JSON.stringify({ session_id: 's', cwd, tool_use_id: 'call', ...event });
const send = (event: object): number => timeNode([CLI, ...args], cwd, inputOf(event));

function finishAfter(
  name: string,
  tool_name: string,
  tool_input: object,
): Parameters<typeof compareWithBareNode>[0][0] {
  const prepare = (): void => {
    send({ hook_event_name: 'UserPromptSubmit', prompt: 'fix the typo' });
    send({ hook_event_name: 'PreToolUse', tool_name, tool_input });
    writeFileSync(join(cwd, 'part1/1.js'), `f(${Math.random()});\n`);
  };
  return {
    name,
    args,
    cwd,
    input: inputOf({ hook_event_name: 'Stop', last_assistant_message: 'Done.' }),
    target: 4,
    prepare,
  };
}

compareWithBareNode([
  finishAfter('finish after an edit', 'Edit', { file_path: 'part1/1.js', old_string: 'f(', new_string: 'g(' }),
  finishAfter('finish after a script', 'Bash', { command: 'node codemod.js' }),
]);
