import type { CallEntry } from '../gateway/ledger-entries.js';
import { type Spend, spendOf, type TranscriptCall, tokensOf } from '../routing/spend.js';
import type { Usage } from '../routing/usage.js';
import { GEARS } from '../tiers.js';
import { GatewayTasks } from './gateway-tasks.js';
import { groupBy, type Run } from './run.js';
import { addSpending } from './spending.js';

/** How far apart the gateway and a host may stamp the end of one call. */
const SAME_CALL_MS = 30_000;
const GATEWAY_MODELS: readonly string[] = ['auto', ...GEARS];

/** The same, or the name with which a host keeps its own tools for the model. */
const isGatewayModel = (model: string): boolean => GATEWAY_MODELS.includes(model) || model.endsWith('-auto');

interface OwnedCall extends TranscriptCall {
  run: Run;
  /** A gate's member made it. */
  inGate: boolean;
}

function promptOf(usage: Usage): number {
  return tokensOf(usage) - usage.output;
}

/** Where a gate's member left no record of its own, the calls made while its round was open count as the gate's. */
function charge(run: Run, at: number, spend: Spend, inGate = false): void {
  const inRound = run.checks.some((check) => check.startedAt !== undefined && check.startedAt <= at && at <= check.at);
  addSpending(run, { startedAt: at, spend, gateSpend: inGate || inRound ? spend : undefined });
}

/**
 * Gives each model call to one run, once. A call that is in both a transcript and the gateway's ledger counts as the
 * gateway saw it, since only the gateway knows the real model and the discarded attempts.
 */
export class Meter {
  private readonly byId = new Map<string, Run>();
  private readonly bySession: Map<string | undefined, Run[]>;
  private readonly seen = new Set<string>();
  private readonly byPeriod = new Map<number, Set<OwnedCall>>();
  /** What agents of `run` reported for whole turns that went through the gateway. */
  private readonly sums: (OwnedCall & { seen?: true })[] = [];
  private readonly gatewayOnly = new GatewayTasks();

  /** `guarded` are in the order that they started. A call of no guarded task counts from `since`. */
  constructor(
    guarded: readonly Run[],
    private readonly since: number,
  ) {
    for (const run of guarded) this.byId.set(run.id, run);
    this.bySession = groupBy(guarded, ({ session }) => session);
  }

  /** A task lasts until the next one of its session starts. */
  runAt(session: string | undefined, at: number): Run | undefined {
    return this.bySession.get(session)?.findLast(({ startedAt }) => startedAt <= at);
  }

  runNamed(id: string): Run | undefined {
    return this.byId.get(id);
  }

  /** Add every transcript before the gateway's calls. A resumed or forked session repeats calls, which count once. */
  addTranscriptCall(run: Run, call: TranscriptCall, inGate: boolean): void {
    if (this.seen.has(call.id)) return;
    this.seen.add(call.id);
    const period = Math.floor(call.at / SAME_CALL_MS);
    this.byPeriod.set(period, (this.byPeriod.get(period) ?? new Set<OwnedCall>()).add({ ...call, run, inGate }));
  }

  /** An agent of `run` may report a turn as one sum. The gateway's calls in that time then take its place. */
  addRunCall(run: Run, call: TranscriptCall, inGate: boolean): void {
    if (isGatewayModel(call.model)) this.sums.push({ ...call, run, inGate });
    else this.addTranscriptCall(run, call, inGate);
  }

  addGatewayCall(call: CallEntry): void {
    const named = this.byId.get(call.task) ?? this.runAt(call.task, call.at);
    const twin = this.takeTwin(call, named) ?? this.sumHolding(call, named);
    const run = twin?.run ?? named;
    if (run) charge(run, call.at, spendOf(call), twin?.inGate);
    else if (call.at >= this.since) this.gatewayOnly.add(call);
  }

  /** Counts the calls that only a transcript holds, and returns the tasks that only the gateway saw. */
  finish(price: (call: TranscriptCall) => Spend): Run[] {
    for (const calls of [...this.byPeriod.values(), this.sums.filter(({ seen }) => !seen)]) {
      for (const call of calls) charge(call.run, call.at, price(call), call.inGate);
    }
    return this.gatewayOnly.runs();
  }

  private sumHolding({ at }: CallEntry, named: Run | undefined): OwnedCall | undefined {
    const holders = this.sums.filter(
      (sum) => (named ?? sum.run) === sum.run && sum.run.startedAt <= at && at <= sum.at,
    );
    const [sum] = holders.sort((a, b) => a.at - b.at);
    if (sum) sum.seen = true;
    return sum;
  }

  /**
   * The host's record of the same call has the id of the provider's answer. Where one side has no such id, it is the
   * nearest call with the same prompt size, or a plausible one after a retry.
   */
  private takeTwin(call: CallEntry, named: Run | undefined): OwnedCall | undefined {
    if (this.byPeriod.size === 0 || tokensOf(call.usage) === 0) return undefined;
    const period = Math.floor(call.at / SAME_CALL_MS);
    const distance = ({ at }: OwnedCall): number => Math.abs(at - call.at);
    const near = [period - 1, period, period + 1]
      .flatMap((each) => [...(this.byPeriod.get(each) ?? [])])
      .filter((each) => distance(each) <= SAME_CALL_MS && (!named || each.run.session === named.session))
      .sort((a, b) => distance(a) - distance(b));
    const countsDiffer = call.estimated || call.faults?.length;
    const twin =
      near.find(({ id }) => id === call.answer) ??
      near.find(({ usage }) => promptOf(usage) === promptOf(call.usage)) ??
      (countsDiffer ? near.find(({ model }) => named || GATEWAY_MODELS.includes(model)) : undefined);
    if (twin) this.byPeriod.get(Math.floor(twin.at / SAME_CALL_MS))?.delete(twin);
    return twin;
  }
}

/** A DSH task is in the guard's ledger and in its team's record. The record has more detail, the ledger the final tier. */
export function mergeTeams(teams: readonly Run[], guarded: readonly Run[], meter: Meter): Run[] {
  const merged = new Set<Run>();
  const withLedger = teams.map((team) => {
    const task = meter.runAt(team.session, team.startedAt);
    if (!task) return team;
    const { spend, gateSpend, days, overrides }: Partial<Run> = merged.has(task) ? {} : task;
    merged.add(task);
    return { ...team, tier: task.tier, domain: task.domain, spend, gateSpend, days, overrides };
  });
  return [...withLedger, ...guarded.filter((run) => !merged.has(run))];
}
