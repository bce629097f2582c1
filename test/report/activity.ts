import { join } from 'node:path';
import { appendLedger } from '../../src/storage/ledger.js';
import { archive, CAUGHT, CLEAN, gatewayCall, START, task, team, usage } from '../audit/records.js';

const HOUR = 3_600_000;

/** Synthetic team records: a T3 with no review, catches, and a verification that never caught anything. */
export const TEAMS = archive(
  team('orders-migration', 'T3', [task('t1'), task('t2')]),
  team('settings-refactor', 'T2', CAUGHT),
  team('搜索页重构', 'T2', CLEAN),
  team('readme-typo', 'T1', CAUGHT),
  team('billing-schema', 'T3', [
    task('t0', { kind: 'requirements', assignee: 'planner' }),
    ...CLEAN,
    task('t3', { kind: 'verification', assignee: 'verifier', dependencies: ['t1'] }),
  ]),
);

/** Of each 100 synthetic calls, 80 start on fast and 16 of those are escalated. The last tenth degrades more. */
function syntheticCall(index, calls, tasks = calls / 20) {
  const [slot, late] = [(index * 37) % 100, index >= calls * 0.9];
  const [chosen, gear] = [slot < 80 ? 'fast' : 'slow', slot < 64 ? 'fast' : 'slow'];
  const degraded = slot < (late ? 42 : 2) || undefined;
  const firstTokenMs = (gear === 'fast' ? 200 : 1000) * (1 + ((index * 7) % 31) / 15);
  return gatewayCall({
    at: START + Math.floor((index * 72 * HOUR) / calls),
    id: `request-${index}`,
    task: `${slot < 80 ? 'light' : 'heavy'}-${Math.floor((index * tasks) / calls)}`,
    tier: slot < 80 ? 'T1' : 'T3',
    chosen,
    gear,
    model: gear === 'slow' ? 'main/big' : degraded ? 'main/small-backup' : 'main/small',
    degraded,
    faults: degraded && [{ model: 'main/small', fault: 'timeout' }],
    firstTokenMs,
    modelMs: firstTokenMs * 6,
    usage: usage(900, 100, 4000),
    usd: gear === 'fast' ? 0.001 : 0.02,
  });
}

export function writeCalls(folder, calls, tasks) {
  const localDir = join(folder, '.tiergate/state/local');
  const batch = Math.min(calls, 1000);
  for (let from = 0; from < calls; from += batch) {
    appendLedger(
      localDir,
      'gateway',
      Array.from({ length: batch }, (_, index) => syntheticCall(from + index, calls, tasks)),
    );
  }
  appendLedger(localDir, 'gateway', [{ kind: 'breaker', at: START + 72 * HOUR, model: 'main/small', state: 'open' }]);
}
