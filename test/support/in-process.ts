import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { vi } from 'vitest';
import { runProgram } from '../../src/cli/program.js';
import { answerHook } from '../../src/hosts/hooks/run.js';
import { CLI, scratch } from './cli.js';

/** Does `work` as a process would that started in `cwd` with only these variables. No real host is on its PATH. */
export async function startedIn(cwd, env, work) {
  const before = { env: { ...process.env }, argv: process.argv, cwd: process.cwd() };
  const useEnv = (variables) => {
    for (const name of Object.keys(process.env)) delete process.env[name];
    Object.assign(process.env, variables);
  };
  useEnv({ HOME: join(cwd, '.home'), PATH: '', ...env });
  process.argv = [process.execPath, CLI];
  process.chdir(cwd);
  try {
    return await work();
  } finally {
    useEnv(before.env);
    process.argv = before.argv;
    process.chdir(before.cwd);
  }
}

/** Runs a command of Tiergate in this process. What it installs names the built package. */
export function command(cwd, args, env = {}) {
  return startedIn(cwd, env, async () => {
    const printed = { stdout: '', stderr: '' };
    const spies = Object.keys(printed).map((name) =>
      vi.spyOn(process[name], 'write').mockImplementation((text) => {
        printed[name] += text;
        return true;
      }),
    );
    spies.push(vi.spyOn(process.stdout, 'on').mockReturnThis());
    await runProgram(args);
    for (const spy of spies) spy.mockRestore();
    const status = process.exitCode ?? 0;
    process.exitCode = undefined;
    return {
      status,
      ...printed,
      get json() {
        return JSON.parse(printed.stdout);
      },
    };
  });
}

/** Puts the text of an event to a host's hook, in this process. */
export function hookCall(cwd, host, event, options = {}, env = {}) {
  return startedIn(cwd, env, () => answerHook(host, Buffer.from(event), options));
}

/** A PATH that holds Node and nothing else. */
export function scratchNode() {
  const folder = scratch();
  symlinkSync(process.execPath, join(folder, 'node'));
  return folder;
}
