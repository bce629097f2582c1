#!/usr/bin/env node
import { join } from 'node:path';
import type * as Hook from '../hosts/hooks/run.js';
import { bytecodeLoader } from './bytecode.js';
import type * as Program from './program.js';

// This file is built as CommonJS, and apart from the scripts that it loads.

/** Compiling these takes about as long as running them. */
const QUICK_COMMANDS = ['hook', 'grade', 'plan', 'compose', 'verify-tiers'];
const HOOK_FLAGS = ['--watch', '--listed', '--user'];

const args = process.argv.slice(2);
const [command = '', host = '-', ...flags] = args;
const folder = join(__dirname, 'cli');
const load = QUICK_COMMANDS.includes(command) ? bytecodeLoader(folder) : (name: string) => require(join(folder, name));

// A host runs its hook before every tool call, so the form that `install` writes skips the argument parser.
if (command === 'hook' && !host.startsWith('-') && flags.every((flag) => HOOK_FLAGS.includes(flag))) {
  void (load('./hook.cjs') as typeof Hook).runHook(
    host,
    Object.fromEntries(flags.map((flag) => [flag.slice(2), true])),
  );
} else {
  void (load('./program.cjs') as typeof Program).runProgram(args);
}
