import { Argument, type Command } from 'commander';
import type { HookOptions } from '../../hosts/hooks/mode.js';
import { runHook } from '../../hosts/hooks/run.js';
import { hostIds } from '../../hosts/registry.js';
import { withExamples, withRoot } from '../io.js';

export function define(command: Command): void {
  withRoot(command)
    .addArgument(
      new Argument('<host>', 'the host that calls; the others load the guard as a plugin').choices(hostIds('hooks')),
    )
    .option('--watch', 'only record what would have been done')
    .option('--listed', 'act only in the projects in which the guard was installed')
    .option('--user', "the command is in the user's own settings")
    .action((host: string, options: HookOptions) => runHook(host, options));
  withExamples(command, 'hook claude-code < event.json');
}
