import type { GatewayEntry } from '../../gateway/ledger-entries.js';
import { validateGatewayCall, validateGuardFact, validateGuardRound } from '../../generated/ledger.js';
import type { GuardEntry } from '../../guard/ledger-entries.js';
import { loadTranscriptFormats } from '../../hosts/registry.js';
import type { Policy } from '../../policy/policy.js';
import type { OnDamage } from '../../storage/damage.js';
import { type LedgerQuery, readLedger } from '../../storage/ledger.js';
import { TranscriptFinder } from '../../transcripts/files.js';
import { readModelCalls } from '../../transcripts/read.js';
import { type GuardedTask, GuardedTasks } from '../guard-runs.js';
import type { Meter } from '../meter.js';
import type { Run } from '../run.js';

function isGuardEntry(entry: GuardEntry): boolean {
  return validateGuardFact(entry) && (entry.kind !== 'round' || validateGuardRound(entry));
}

function isGatewayEntry(entry: GatewayEntry): boolean {
  return entry.kind === 'call' ? validateGatewayCall(entry) : typeof entry.model === 'string';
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
  for (const { run, transcript, memberTranscripts = [] } of tasks) {
    for (const file of [transcript, ...memberTranscripts]) {
      if (!file || read.has(file)) continue;
      read.add(file);
      finder ??= new TranscriptFinder(await loadTranscriptFormats(), onDamage);
      const calls = await readModelCalls(finder, file, onDamage);
      for (const call of calls) {
        const owner = file === transcript ? meter.runAt(run.session, call.at) : run;
        if (!owner) continue;
        meter.addTranscriptCall(owner, call);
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
  // The price list is large, so it loads only when there is something to price.
  const pricing = (await meterTranscripts(meter, tasks, query)) ? await import('../../routing/pricing.js') : undefined;
  for (const localDir of localDirs) {
    for await (const batch of readLedger(localDir, 'gateway', { ...query, isSound: isGatewayEntry })) {
      for (const entry of batch) {
        if (entry.kind === 'call') meter.addGatewayCall(entry);
        query.onGatewayEntry?.(entry);
      }
    }
  }
  return meter.finish((call) => pricing?.priceCall(call, prices));
}
