import { countFindings, type Findings } from '../catches/findings.js';
import type { Basis } from '../grading/task.js';
import type { Spend } from '../routing/spend.js';
import { GATES, type Gate, recordOf, SEVERITIES, type Tier } from '../tiers.js';

// A long ledger holds hundreds of thousands of runs, and most have nothing in these, so they share one of each.
export const NO_FINDINGS: Findings = recordOf(SEVERITIES, () => 0);
const NO_ROUNDS = recordOf(GATES, () => 0);
const NO_CHECKS: readonly GateCheck[] = [];

/**
 * - `sent-back`: it refused the work.
 * - `found`: it let the work through, with a new finding.
 * - `passed`: it let the work through, and found nothing new.
 * - `unknown`: its result is only in prose, or it has none.
 * - `self`: the author checked its own work, which shows nothing about an independent gate.
 */
export type GateResult = 'sent-back' | 'found' | 'passed' | 'unknown' | 'self';

/** `accepted` is undefined when the record holds no result. */
export function resultOf(accepted: boolean | undefined, fresh: Findings): GateResult {
  if (accepted === false) return 'sent-back';
  if (countFindings(fresh) > 0) return 'found';
  return accepted ? 'passed' : 'unknown';
}

export function isCatch({ result }: GateCheck): boolean {
  return result === 'sent-back' || result === 'found';
}

/** One time that a gate fired. */
export interface GateCheck {
  gate: Gate;
  task: string;
  at: number;
  /** When the round began. It is kept only for a round whose calls have no transcript of their own. */
  startedAt?: number;
  result: GateResult;
  /** Only those that no earlier round of the same work had raised. */
  findings: Findings;
  /** The same gate judged the same work again later. */
  superseded?: boolean;
}

/** A person's decision against what the policy asked for. */
export interface Override {
  at: number;
  kind: 'lowered' | 'waived';
  /** For a lowered task. */
  from?: Tier;
  to?: Tier;
  /** The person's own words: escape them. */
  reason?: string;
}

/** What one team or one guarded task did, from whichever record. Of free text it holds only a person's reasons. */
export interface Run {
  id: string;
  /** The id of a host, `cli`, `gateway` or `agent-teams`. */
  source: string;
  session?: string;
  startedAt: number;
  lastActiveAt: number;
  tier: Tier;
  /** What decided the tier, where the record tells. */
  basis?: Basis;
  domain?: string;
  members: number;
  tasks: number;
  qualityTasks: number;
  messages: number;
  checks: readonly GateCheck[];
  /** The most rounds that one piece of work went through. */
  rounds: Readonly<Record<Gate, number>>;
  /** Gates that are still to come, or that nothing called for. */
  notDue: readonly Gate[];
  selfApprovals: number;
  waived?: true;
  /** The tier from which a person lowered it. */
  loweredFrom?: Tier;
  /** It ended with a change that no gate had seen. */
  uncheckedChange?: true;
  /** The record shows no end: the run is under way, or was cut off. */
  unfinished?: true;
  spend?: Spend;
  /** The part of `spend` that went on gates. */
  gateSpend?: Spend;
  /** By days since 1970, if any call ended after the day on which the run started. */
  days?: Map<number, { spend: Spend; gateSpend: Spend }>;
  overrides?: readonly Override[];
}

/** A run of one task, in which nothing has happened yet. Every key is there, as one added later takes more memory. */
export function emptyRun({
  id,
  source,
  session,
  tier,
  startedAt,
}: Pick<Run, 'id' | 'source' | 'session' | 'tier' | 'startedAt'>): Run {
  return {
    id,
    source,
    session,
    tier,
    startedAt,
    lastActiveAt: startedAt,
    basis: undefined,
    domain: undefined,
    members: 0,
    tasks: 1,
    qualityTasks: 0,
    messages: 0,
    checks: NO_CHECKS,
    rounds: NO_ROUNDS,
    notDue: GATES,
    selfApprovals: 0,
    waived: undefined,
    loweredFrom: undefined,
    uncheckedChange: undefined,
    unfinished: undefined,
    spend: undefined,
    gateSpend: undefined,
  };
}

/** How often each of `keys` comes among `values`. */
export function tally<Key extends string>(keys: readonly Key[], values: readonly unknown[]): Record<Key, number> {
  return recordOf(keys, (key) => values.filter((value) => value === key).length);
}

export function groupBy<Item, Key>(items: Iterable<Item>, keyOf: (item: Item) => Key): Map<Key, Item[]> {
  const groups = new Map<Key, Item[]>();
  for (const item of items) {
    const key = keyOf(item);
    const group = groups.get(key);
    if (group) group.push(item);
    else groups.set(key, [item]);
  }
  return groups;
}
