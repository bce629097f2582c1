import { type Command, InvalidArgumentError } from 'commander';
import { keepHeapLean } from '../../gateway/heap.js';
import { DEFAULT_PORT } from '../../gateway/loopback.js';
import { livePage } from '../../report/html/live.js';
import { printNote, type RootOptions, withExamples, withRoot } from '../io.js';

const STOP_SIGNALS = ['SIGTERM', 'SIGINT'] as const;

interface ServeOptions extends RootOptions {
  models?: string;
  host: string;
  port: number;
}

function parsePort(text: string): number {
  if (/^\d{1,5}$/.test(text) && Number(text) <= 65_535) return Number(text);
  throw new InvalidArgumentError('A port is a number from 0 to 65535.');
}

/** Only the first signal is caught, so that a second one ends the process at once. */
function stopSignal(): Promise<void> {
  return new Promise((resolve) => {
    const stop = (): void => {
      for (const signal of STOP_SIGNALS) process.off(signal, stop);
      resolve();
    };
    for (const signal of STOP_SIGNALS) process.on(signal, stop);
  });
}

async function serve(options: ServeOptions): Promise<void> {
  const { startGateway } = await import('../../gateway/server.js');
  // Losing the log's reader must not stop the calls.
  process.stderr.on('error', () => {});
  const gateway = await startGateway({ ...options, page: livePage(process.argv[1] as string, options.root) });
  keepHeapLean();
  const stopped = stopSignal();
  process.stdout.write(`Tiergate is listening on ${gateway.url}\n`);
  await stopped;
  if (process.stderr.isTTY) printNote('Waiting for open calls. Press Ctrl-C again to stop at once.');
  await gateway.close();
}

export function define(command: Command): void {
  withRoot(command)
    .option('--models <file>', "the providers and gears (default: the policy's orchestration/models.yaml)")
    .option('--port <number>', 'the port to listen on; 0 picks a free one', parsePort, DEFAULT_PORT)
    .option('--host <address>', 'the address to listen on; any but loopback needs TIERGATE_TOKEN', '127.0.0.1')
    .action(serve);
  withExamples(command, 'serve', 'serve --models models.yaml --port 9090');
}
