import { spawnSync } from 'node:child_process';
import { CLI } from './commands.js';

export interface Cost {
  seconds: number;
  megabytes: number;
}

const REPORT_PEAK = "process.on('exit', () => process.stderr.write('\\npeak ' + process.resourceUsage().maxRSS))";

/** The time and the peak memory of one whole command, the best of `rounds`. Exit 1 is a finding, not a failure. */
export function costOf(args: readonly string[], cwd: string, prepare?: () => void, rounds = 2): Cost {
  const costs = Array.from({ length: rounds }, () => {
    prepare?.();
    const started = performance.now();
    const { status, stderr } = spawnSync(
      process.execPath,
      ['--import', `data:text/javascript,${REPORT_PEAK}`, CLI, ...args],
      {
        cwd,
        env: { PATH: process.env.PATH, HOME: cwd },
        stdio: ['ignore', 'ignore', 'pipe'],
        encoding: 'utf8',
      },
    );
    const foundSomething = status === 1 && stderr.startsWith('\npeak');
    if (status !== 0 && !foundSomething) throw new Error(`${args.join(' ')} exited ${status}: ${stderr}`);
    return { seconds: (performance.now() - started) / 1000, megabytes: Number(/peak (\d+)$/.exec(stderr)?.[1]) / 1024 };
  });
  return {
    seconds: Math.min(...costs.map(({ seconds }) => seconds)),
    megabytes: Math.max(...costs.map(({ megabytes }) => megabytes)),
  };
}

/** A Markdown table of each job at a tenth of its size and at its full size. */
export function printScaling(jobs: readonly [name: string, tenth: Cost, full: Cost][]): void {
  console.log(
    '| job | a tenth (s) | full size (s) | ratio (target ≤ 10) | peak MB (target < 300) |\n|---|---:|---:|---:|---:|',
  );
  for (const [name, tenth, full] of jobs) {
    const ratio = (full.seconds / tenth.seconds).toFixed(1);
    console.log(
      `| ${name} | ${tenth.seconds.toFixed(2)} | ${full.seconds.toFixed(2)} | ${ratio} | ${full.megabytes.toFixed(0)} |`,
    );
  }
}
