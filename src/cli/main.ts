#!/usr/bin/env node
import { join } from 'node:path';
import type * as Hook from '../hosts/hooks/run.js';
import { bytecodeLoader } from './bytecode.js';
import type * as Program from './program.js';

// This file is built as CommonJS, and apart from the scripts that it loads.

const HOOK_FLAGS = ['--watch', '--listed', '--user'];

const args = process.argv.slice(2);
const [command = '', host = '-', ...flags] = args;
const load = bytecodeLoader(join(__dirname, 'cli'));

// A host runs its hook before every tool call, so the form that `install` writes skips the argument parser.
if (command === 'hook' && !host.startsWith('-') && flags.every((flag) => HOOK_FLAGS.includes(flag))) {
  void (load('./hook.cjs') as typeof Hook).runHook(
    host,
    Object.fromEntries(flags.map((flag) => [flag.slice(2), true])),
  );
} else {
  void (load('./program.cjs') as typeof Program).runProgram(args);
}
