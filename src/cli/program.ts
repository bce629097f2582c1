import { Command, CommanderError } from 'commander';
import { VERSION } from '../generated/version.js';
import { InputError } from '../problems.js';
import { EXIT, printNote, withExamples } from './io.js';

interface CommandModule {
  define(command: Command): void;
}

const COMMANDS: [name: string, summary: string, load: () => Promise<CommandModule>][] = [
  ['init', 'write an editable copy of the default policy', () => import('./commands/init.js')],
  ['scan', 'read the repository, and propose its policy', () => import('./commands/scan.js')],
  ['replay', 'show what the policy would have done in past sessions', () => import('./commands/replay.js')],
  ['grade', 'grade a task from T0 to T3, and say why', () => import('./commands/grade.js')],
  ['plan', 'plan the team, tasks and review for a task', () => import('./commands/plan.js')],
  ['compose', 'compose the review policy of every domain and tier', () => import('./commands/compose.js')],
  ['verify-tiers', 'prove that the policy keeps its invariants', () => import('./commands/verify-tiers.js')],
  ['baseline', 'record or raise the pre-change values of a domain', () => import('./commands/baseline.js')],
  ['audit', 'find dead configuration, and judge each gate by its record', () => import('./commands/audit.js')],
  ['runs', 'compare recorded runs with the plan for their tier', () => import('./commands/runs.js')],
  ['install', 'enforce the policy inside an agent host', () => import('./commands/install.js')],
  ['uninstall', 'take back what install added', () => import('./commands/uninstall.js')],
  ['doctor', 'prove that the installed guard denies', () => import('./commands/doctor.js')],
  ['hook', "answer a host's hook event on stdin", () => import('./commands/hook.js')],
  ['raise', 'raise the present task to T3, for a person to confirm', () => import('./commands/raise.js')],
  ['confirm', 'confirm, refuse or lower a task that waits for a person', () => import('./commands/confirm.js')],
  ['rescue', 'list or restore the copies kept of discarded work', () => import('./commands/rescue.js')],
  ['serve', 'start the fast/slow model gateway', () => import('./commands/serve.js')],
  ['run', 'run a task with an agent, check it and recover', () => import('./commands/run.js')],
  ['recovery', 'collect, train, calibrate and evaluate recovery', () => import('./commands/recovery.js')],
  ['report', 'write one HTML page that shows it all', () => import('./commands/report.js')],
];

async function buildProgram(args: readonly string[]): Promise<Command> {
  const program = new Command('tiergate')
    .description("Sizes the team, the review and the model to the risk of a coding agent's task.")
    .version(VERSION)
    .exitOverride();
  withExamples(program, 'grade "migrate the orders table"', 'compose --help');
  const wanted = args[0] === 'help' ? args[1] : args[0];
  for (const [name, summary, load] of COMMANDS) {
    const command = program.command(name).description(summary);
    // Only the command that runs is loaded, which keeps the others' libraries off its start-up.
    if (name === wanted) (await load()).define(command);
  }
  return program;
}

/** Node turns the bytes of another encoding into U+FFFD, and such a task would have no hit and pass as T1. */
function refuseGarbled(args: readonly string[]): void {
  const garbled = args.findIndex((argument) => argument.includes('\ufffd'));
  if (garbled < 0) return;
  const remedy = 'Set the terminal to UTF-8. A task that does hold U+FFFD can be given on stdin or in a file.';
  throw new InputError({ cause: `argument ${garbled + 1} is not UTF-8 text`, remedy });
}

export async function runProgram(args: readonly string[]): Promise<void> {
  process.stdout.on('error', (error: NodeJS.ErrnoException) => {
    // A reader that stopped early, such as `head`, is not a failure.
    if (error.code === 'EPIPE') process.exit();
    printNote(`tiergate: cannot write the result: ${error.message}`);
    process.exit(EXIT.couldNotRun);
  });
  try {
    refuseGarbled(args);
    await (await buildProgram(args)).parseAsync(args, { from: 'user' });
  } catch (error) {
    const onlyAskedForHelp = error instanceof CommanderError && error.exitCode === 0;
    process.exitCode = onlyAskedForHelp ? EXIT.fine : EXIT.couldNotRun;
    if (error instanceof CommanderError) return;
    const expected = error instanceof InputError || (error instanceof Error && 'syscall' in error);
    printNote(expected ? error.message : `tiergate: internal error: ${(error as Error).stack}`);
  }
}
