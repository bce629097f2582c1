import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import type { GatewayStatus } from '../../gateway/status.js';
import { MEBIBYTE } from '../../storage/text.js';
import type { PageData } from './data.js';

const QUICK_MS = 2000;
/** A slow summary is reused for this many times as long as it took, which bounds its share of a core. */
const REST_FACTOR = 5;
const LONGEST_PROBLEM = 2000;

/** The gateway may have been started with another models file than the policy's. */
function withGears(data: PageData, gears: GatewayStatus['gears']): PageData {
  return { ...data, policy: { ...data.policy, models: { ...data.policy.models, gears } } };
}

/**
 * The page for `serve`. `cli` is the path of the `tiergate` script. The ledger is read by `report --json` in a process
 * of its own, one at a time, so that a large ledger costs the gateway neither latency nor memory.
 */
export function livePage(cli: string, root: string | undefined): (status: GatewayStatus) => Promise<string> {
  let data: PageData | undefined;
  let reading: Promise<string | undefined> | undefined;
  let freshUntil = 0;

  /** If it fails, the earlier data stays, and it returns why. */
  async function readData(): Promise<string | undefined> {
    const started = Date.now();
    freshUntil = Number.POSITIVE_INFINITY;
    try {
      // A gateway may serve a whole team, so it does not read the transcripts of the user who runs it.
      const args = [cli, 'report', '--json', '--no-sessions', ...(root === undefined ? [] : [`--root=${root}`])];
      const { stdout } = await promisify(execFile)(process.execPath, args, { env: {}, maxBuffer: 256 * MEBIBYTE });
      data = JSON.parse(stdout);
      return undefined;
    } catch (error) {
      const { stderr, message } = error as Error & { stderr?: string };
      return (stderr?.trim() || message).slice(0, LONGEST_PROBLEM);
    } finally {
      const took = Date.now() - started;
      freshUntil = took > QUICK_MS ? Date.now() + REST_FACTOR * took : 0;
    }
  }

  return async ({ gears, models }) => {
    if (Date.now() >= freshUntil) reading = readData();
    const [problem, { renderPage }] = await Promise.all([reading, import('./document.js')]);
    return renderPage({ data: data && withGears(data, gears), live: { models, problem } });
  };
}
