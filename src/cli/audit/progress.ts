import { printable } from '../../catches/describe.js';
import { formatProblem, type Problem } from '../../problems.js';

const REDRAW_MS = 100;
const CLEAR_LINE = '\r\x1b[K';
const DAMAGE_SHOWN = 50;

/** Runs `work` with a one-line status on stderr, if that is a terminal. */
export async function withProgress<Result>(
  work: (onProgress?: (message: string) => void) => Promise<Result>,
): Promise<Result> {
  if (!process.stderr.isTTY) return work();
  let drawnAt = 0;
  try {
    return await work((message) => {
      if (Date.now() - drawnAt < REDRAW_MS) return;
      drawnAt = Date.now();
      process.stderr.write(`${CLEAR_LINE}${printable(message)}…`);
    });
  } finally {
    process.stderr.write(CLEAR_LINE);
  }
}

/** Names what could not be read. */
export function describeDamage(damaged: readonly Problem[]): string[] {
  const lines = damaged
    .slice(0, DAMAGE_SHOWN)
    .map((problem) => `Skipped ${formatProblem(problem).replace(/[^\P{Cc}\n]/gu, ' ')}`);
  return damaged.length > DAMAGE_SHOWN
    ? [...lines, `Skipped ${damaged.length - DAMAGE_SHOWN} more; --json lists them.`]
    : lines;
}
