import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import type { Page } from '../../gateway/pages.js';
import { MEBIBYTE } from '../../storage/text.js';
import type { PageData } from './data.js';

const QUICK_MS = 2000;
/** A slow summary is reused for this many times as long as it took, which bounds its share of a core. */
const REST_FACTOR = 5;

/**
 * The page for `serve`. `cli` is the path of the `tiergate` script. The ledger is read by `report --json` in a process
 * of its own, one at a time, so that a large ledger costs the gateway neither latency nor memory.
 */
export function livePage(cli: string, root: string | undefined): Page {
  let latest: Promise<PageData> | undefined;
  let freshUntil = 0;

  async function gather(): Promise<PageData> {
    const started = Date.now();
    freshUntil = Number.POSITIVE_INFINITY;
    try {
      // A gateway may serve a whole team, so it does not read the transcripts of the user who runs it.
      const args = [cli, 'report', '--json', '--no-sessions', ...(root === undefined ? [] : [`--root=${root}`])];
      return JSON.parse(
        (await promisify(execFile)(process.execPath, args, { env: {}, maxBuffer: 256 * MEBIBYTE })).stdout,
      );
    } finally {
      const took = Date.now() - started;
      freshUntil = took > QUICK_MS ? Date.now() + REST_FACTOR * took : 0;
    }
  }

  return async ({ breakers }) => {
    if (!latest || Date.now() >= freshUntil) latest = gather();
    const [data, { renderPage }] = await Promise.all([latest, import('./document.js')]);
    return renderPage({ ...data, live: { breakers } });
  };
}
