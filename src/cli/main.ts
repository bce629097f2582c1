#!/usr/bin/env node
import { runQuickHook } from './quick-hook.js';

const args = process.argv.slice(2);
const [command, host, ...flags] = args;

// A host runs its hook before every tool call, so the form that `install` writes skips the argument parser.
if (command === 'hook' && (host === 'claude-code' || host === 'codex') && flags.every((flag) => flag === '--watch')) {
  await runQuickHook(new URL('hook/hook.cjs', import.meta.url), host, { watch: flags.length > 0 });
} else {
  await (await import('./program.js')).runProgram(args);
}
