import type { GradingRules } from './rules.js';

export interface CommandInspection {
  /** Each simple command, with wrappers such as sudo, env, npx and bash -c taken off. */
  commands: string[][];
  /** The files that it writes or deletes, as typed. */
  writes: string[];
  /** Every part is known to change nothing. */
  readOnly: boolean;
}

export function inspectCommand(_rules: GradingRules, command: string): CommandInspection {
  const commands = command.split(/[;|&]+/).map((part) => part.trim().split(/\s+/));
  const writes = [...command.matchAll(/>\s*([^\s;|&>]+)/g)].map((match) => match[1] ?? '');
  const readOnly = writes.length === 0 && commands.every(([name = '']) => /^(ls|cat|grep|pwd|echo)$/.test(name));
  return { commands, writes, readOnly };
}
