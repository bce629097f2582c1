import { createInterface } from 'node:readline';
import { stripVTControlCharacters } from 'node:util';
import type { Dialog } from './ask.js';

function readLine(question: string): Promise<string | undefined> {
  const lines = createInterface({ input: process.stdin, output: process.stderr });
  return new Promise((resolve) => {
    lines.once('close', () => resolve(undefined));
    lines.question(stripVTControlCharacters(question), (line) => {
      resolve(line);
      lines.close();
    });
  });
}

async function select(title: string, options: string[]): Promise<string | undefined> {
  const menu = options.map((option, index) => `  ${index + 1}. ${option}`).join('\n');
  process.stderr.write(`${stripVTControlCharacters(title)}\n${menu}\n`);
  for (;;) {
    const typed = (await readLine('Your choice (Enter leaves it open): '))?.normalize('NFKC').trim().toLowerCase();
    if (!typed) return undefined;
    const chosen = options.find((option, index) => [option.toLowerCase(), `${index + 1}`].includes(typed));
    if (chosen) return chosen;
  }
}

/** Absent when no person is at this terminal: an answer is never read from a pipe. */
export function terminalDialog(): Dialog | undefined {
  return process.stdin.isTTY && process.stderr.isTTY ? { select, input: (title) => readLine(`${title}: `) } : undefined;
}
