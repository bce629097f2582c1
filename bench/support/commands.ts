import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const CLI = fileURLToPath(new URL('../../dist/cli.cjs', import.meta.url));

export interface TimedCommand {
  name: string;
  args: string[];
  cwd: string;
  input?: string;
  /** The most that it may take, as a multiple of `node -e 0`. */
  target?: number;
  /** Runs, untimed, before each sample. */
  prepare?: () => void;
}

export function scratchFolder(): string {
  const folder = mkdtempSync(join(tmpdir(), 'tiergate-bench-'));
  process.once('exit', () => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

export function median(values: readonly number[]): number {
  return values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)] ?? Number.NaN;
}

/** Milliseconds for one whole process. The environment is empty, as extra CA files would slow the floor too. */
export function timeNode(args: readonly string[], cwd: string, input?: string): number {
  const started = performance.now();
  const env = { PATH: process.env.PATH, HOME: cwd };
  const { status, stderr } = spawnSync(process.execPath, args, { cwd, input, env, maxBuffer: 1 << 30 });
  const elapsed = performance.now() - started;
  if (status !== 0) throw new Error(`${args.join(' ')} exited ${status}: ${stderr}`);
  return elapsed;
}

/** Times the commands in turn with `node -e 0`, so that noise falls on all alike, and prints the medians. */
export function compareWithBareNode(commands: readonly TimedCommand[], rounds = 21): void {
  const floor: number[] = [];
  const samples = commands.map((): number[] => []);
  for (let round = 0; round < rounds; round++) {
    for (const [index, { args, cwd, input, prepare }] of commands.entries()) {
      prepare?.();
      floor.push(timeNode(['-e', '0'], cwd));
      samples[index]?.push(timeNode([CLI, ...args], cwd, input));
    }
  }
  console.log(`| command | ms | × \`node -e 0\` (${median(floor).toFixed(1)} ms) | target |\n|---|---:|---:|---:|`);
  for (const [index, { name, target }] of commands.entries()) {
    const time = median(samples[index] ?? []);
    console.log(
      `| ${name} | ${time.toFixed(0)} | ${(time / median(floor)).toFixed(2)} | ${target ? `≤ ${target}` : ''} |`,
    );
  }
}
