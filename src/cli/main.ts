#!/usr/bin/env node
import { createRequire } from 'node:module';

const args = process.argv.slice(2);
const [command, host, ...flags] = args;

// A host runs its hook before every tool call, so the form that `install` writes skips the argument parser.
if (command === 'hook' && (host === 'claude-code' || host === 'codex') && flags.every((flag) => flag === '--watch')) {
  createRequire(import.meta.url)('./hook/cli.cjs');
} else {
  await (await import('./program.js')).runProgram(args);
}
