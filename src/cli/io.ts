import type { Command } from 'commander';
import { toJson } from '../json.js';

export const EXIT = { fine: 0, findings: 1, couldNotRun: 2, needsPerson: 3 } as const;

export interface RootOptions {
  root?: string;
}

export interface ReportOptions extends RootOptions {
  json?: boolean;
}

export function withRoot(command: Command): Command {
  return command.option('--root <dir>', 'the folder that holds orchestration/levels.yaml (default: the nearest)');
}

export function withRootAndJson(command: Command): Command {
  return withRoot(command).option('--json', 'print JSON');
}

/** Gathers the values of an option that may be repeated. */
export function collect(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}

export function withExamples(command: Command, ...examples: string[]): Command {
  const lines = examples.map((example) => `  $ tiergate ${example}`).join('\n');
  return command.addHelpText('after', `\n${examples.length > 1 ? 'Examples' : 'Example'}:\n${lines}`);
}

/** Prints a command's result to stdout, as JSON or as the text that `render` makes of it. */
export function printResult<Result>(result: Result, { json }: ReportOptions, render: (result: Result) => string): void {
  process.stdout.write(json ? toJson(result) : `${render(result).trimEnd()}\n`);
}

/** Progress and diagnostics go to stderr, so that stdout can be piped. */
export function printNote(message: string): void {
  process.stderr.write(`${message}\n`);
}
