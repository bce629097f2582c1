import { execFile } from 'node:child_process';
import { MEBIBYTE } from '../../storage/text.js';

const TIMEOUT_MS = 60_000;

/** What a program printed, and why it failed if it did. `unknown` says that it could not be asked. */
export type ProgramAnswer = { stdout: string; fault: string } | { unknown: string };

const answers = new Map<string, Promise<ProgramAnswer>>();

function run(program: string, args: string[], cwd: string): Promise<ProgramAnswer> {
  const options = { cwd, env: { ...process.env, PWD: cwd }, timeout: TIMEOUT_MS, maxBuffer: 16 * MEBIBYTE };
  return new Promise((resolve) => {
    const child = execFile(program, args, options, (error, stdout, stderr) => {
      if (error?.code === 'ENOENT') resolve({ unknown: `"${program}" was not found, so it was not asked` });
      else if (error?.killed) resolve({ unknown: `"${program}" did not answer in time` });
      else resolve({ stdout, fault: error ? `It failed: ${stderr.trim().slice(0, 500)}` : '' });
    });
    child.stdin?.end();
  });
}

/** Runs a host's real program with no input. Hosts are slow to start, so each question is put once. */
export function askProgram(program: string, args: string[], cwd: string): Promise<ProgramAnswer> {
  const key = JSON.stringify([program, args, cwd]);
  const answer = answers.get(key) ?? run(program, args, cwd);
  answers.set(key, answer);
  return answer;
}
