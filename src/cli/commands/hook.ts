import { Argument, type Command } from 'commander';
import { type HookOptions, runHook } from '../../hosts/hooks/run.js';
import { hostIds } from '../../hosts/registry.js';
import { withExamples, withRoot } from '../io.js';

export function define(command: Command): void {
  withRoot(command)
    .addArgument(
      new Argument('<host>', 'the host that calls; the others load the guard as a plugin').choices(hostIds('hooks')),
    )
    .option('--watch', 'only record what would have been done')
    .action((host: string, options: HookOptions) => runHook(host, options));
  withExamples(command, 'hook claude-code < event.json');
}
