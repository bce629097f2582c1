import type { GatewayEntry } from '../../gateway/ledger-entries.js';
import { validateGatewayCall, validateGuardFact, validateGuardRound, validateRunCall } from '../../generated/ledger.js';
import type { GuardEntry } from '../../guard/ledger-entries.js';
import { loadTranscriptFormats } from '../../hosts/registry.js';
import { isGate } from '../../planning/steps.js';
import type { Policy } from '../../policy/policy.js';
import { type AgentCallEntry, spendOf } from '../../routing/spend.js';
import type { OnDamage } from '../../storage/damage.js';
import { type LedgerQuery, readLedger } from '../../storage/ledger.js';
import { TranscriptFinder } from '../../transcripts/files.js';
import { readModelCalls } from '../../transcripts/read.js';
import { type GuardedTask, GuardedTasks } from '../guard-runs.js';
import type { Meter } from '../meter.js';
import type { Run } from '../run.js';

function isGuardEntry(entry: GuardEntry): boolean {
  return (entry.kind !== 'round' || validateGuardRound(entry)) && validateGuardFact(entry);
}

function isGatewayEntry(entry: GatewayEntry): boolean {
  if (entry.kind === 'call') return validateGatewayCall(entry);
  return typeof (entry.kind === 'refusal' ? entry.code : entry.model) === 'string';
}

/** The guard's tasks, in the order that they started. */
export async function readGuardedTasks(localDirs: readonly string[], onDamage: OnDamage): Promise<GuardedTask[]> {
  const tasks = new GuardedTasks();
  for (const localDir of localDirs) {
    for await (const batch of readLedger(localDir, 'guard', { onDamage, isSound: isGuardEntry })) {
      for (const entry of batch) tasks.add(entry);
    }
  }
  return tasks.list();
}

/** Returns whether any transcript held a call. */
async function meterTranscripts(
  meter: Meter,
  tasks: readonly GuardedTask[],
  { onDamage }: MeterQuery,
): Promise<boolean> {
  const read = new Set<string>();
  let finder: TranscriptFinder | undefined;
  let anyCall = false;
  // The gates' members come first, as a host's reader may give their calls again with the lead's.
  for (const inGate of [true, false]) {
    for (const { run, transcript, memberTranscripts = [] } of tasks) {
      for (const file of inGate ? memberTranscripts : [transcript]) {
        if (!file || read.has(file)) continue;
        read.add(file);
        finder ??= new TranscriptFinder(await loadTranscriptFormats(), onDamage);
        for (const call of await readModelCalls(finder, file, onDamage)) {
          const owner = inGate ? run : meter.runAt(run.session, call.at);
          if (owner) meter.addTranscriptCall(owner, call, inGate);
          anyCall = true;
        }
      }
    }
  }
  return anyCall;
}

/** Returns whether `run` recorded any call. */
async function meterRunCalls(meter: Meter, localDirs: readonly string[], query: MeterQuery): Promise<boolean> {
  let anyCall = false;
  for (const localDir of localDirs) {
    for await (const batch of readLedger<AgentCallEntry>(localDir, 'run', { ...query, isSound: validateRunCall })) {
      for (const call of batch) {
        const owner = meter.runNamed(call.task);
        if (owner) meter.addRunCall(owner, call, isGate(call.step));
        anyCall = true;
      }
    }
  }
  return anyCall;
}

export interface MeterQuery extends Pick<LedgerQuery, 'since'> {
  onDamage: OnDamage;
  /** Sees each entry of the gateway's ledger, so that the page needs no second pass. */
  onGatewayEntry?: (entry: GatewayEntry) => void;
}

/** Gives the tasks their real tokens and cost, and returns the tasks that only the gateway saw. */
export async function meterTasks(
  { models: { prices } }: Policy,
  meter: Meter,
  tasks: readonly GuardedTask[],
  localDirs: readonly string[],
  query: MeterQuery,
): Promise<Run[]> {
  const found = [await meterTranscripts(meter, tasks, query), await meterRunCalls(meter, localDirs, query)];
  // The price list is large, so it loads only when there is something to price.
  const pricing = found.includes(true) ? await import('../../routing/pricing.js') : undefined;
  for (const localDir of localDirs) {
    for await (const batch of readLedger(localDir, 'gateway', { ...query, isSound: isGatewayEntry })) {
      for (const entry of batch) {
        if (entry.kind === 'call') meter.addGatewayCall(entry);
        query.onGatewayEntry?.(entry);
      }
    }
  }
  return meter.finish((call) => pricing?.priceCall(call, prices) ?? spendOf(call));
}
