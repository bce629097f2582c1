import { Argument, type Command } from 'commander';
import { HOOK_HOSTS, type HookHostName, type HookOptions, runHook } from '../../hosts/hooks/run.js';
import { withExamples, withRoot } from '../io.js';

export function define(command: Command): void {
  withRoot(command)
    .addArgument(
      new Argument('<host>', 'the host that calls; pi and dsh load the guard as a plugin').choices(
        Object.keys(HOOK_HOSTS),
      ),
    )
    .option('--watch', 'only record what would have been done')
    .action((host: HookHostName, options: HookOptions) => runHook(host, options));
  withExamples(command, 'hook claude-code < event.json');
}
