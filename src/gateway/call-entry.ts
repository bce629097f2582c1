import type { Call } from './call.js';
import type { CallEntry } from './ledger-entries.js';

function rounded(ms: number): number {
  return Math.round(ms * 100) / 100;
}

export function entryOf(call: Call, receivedAt: number): CallEntry {
  const { plan, last, failures, bill, outcome = 'failed', beganAt, endedAt = performance.now() } = call;
  const { skipped } = call.picker;
  const hindered = failures.some(({ kind }) => kind !== 'content' && kind !== 'rejected');
  const lowered = plan.gear === 'slow' && last?.model.gear === 'fast';
  return {
    kind: 'call',
    at: Date.now(),
    id: call.id,
    task: plan.task,
    answer: last?.answer?.id || undefined,
    wire: call.request.wire.name,
    tier: plan.tier,
    taskType: plan.type,
    score: plan.score,
    chosen: plan.gear,
    rule: plan.rule,
    gear: last?.model.gear ?? plan.gear,
    model: last?.model.id,
    outcome,
    degraded: hindered || skipped.size > 0 || lowered || undefined,
    faults: failures.length > 0 ? failures.map(({ model, kind }) => ({ model: model.id, fault: kind })) : undefined,
    skipped: skipped.size > 0 ? Array.from(skipped, ([{ id }, { cause }]) => ({ model: id, cause })) : undefined,
    refused: plan.refusal?.code,
    decisionMs: rounded(beganAt - receivedAt),
    modelMs: rounded(endedAt - beganAt),
    firstTokenMs: last?.firstTokenMs === undefined ? undefined : rounded(last.firstTokenMs),
    usage: bill.usage,
    estimated: bill.estimated || undefined,
    usd: bill.usd,
  };
}
