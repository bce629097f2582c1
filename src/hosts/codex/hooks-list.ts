import { spawn } from 'node:child_process';
import { createInterface } from 'node:readline';
import { VERSION } from '../../generated/version.js';
import { tryParseJson } from '../../json.js';
import { type Fields, objectsOf } from '../../json-fields.js';

const TIMEOUT_MS = 15_000;
const LIST_ID = 2;

/** The hooks that the real Codex would load in a folder, or nothing if it cannot be asked. No model is called. */
export async function listHooks(cwd: string, env = process.env): Promise<Fields[] | undefined> {
  // On Windows, npm installs a script that only a shell can start.
  const shell = process.platform === 'win32';
  const server = spawn('codex', ['app-server'], {
    cwd,
    env,
    shell,
    timeout: TIMEOUT_MS,
    stdio: ['pipe', 'pipe', 'ignore'],
  });
  // A program that is missing ends its output at once.
  for (const part of [server, server.stdin]) part.on('error', () => {});
  const messages = [
    { id: 1, method: 'initialize', params: { clientInfo: { name: 'tiergate', version: VERSION } } },
    { method: 'initialized' },
    { id: LIST_ID, method: 'hooks/list', params: { cwds: [cwd] } },
  ];
  server.stdin.write(messages.map((message) => `${JSON.stringify(message)}\n`).join(''));
  try {
    for await (const line of createInterface({ input: server.stdout })) {
      const answer = tryParseJson(line);
      if (answer?.id === LIST_ID) return answer.result && objectsOf(answer.result.data?.[0]?.hooks);
    }
    return undefined;
  } finally {
    server.stdin.end();
    server.stdout.resume();
  }
}
