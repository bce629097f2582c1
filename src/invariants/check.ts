import type { Composition } from '../compose.js';
import type { PolicySource } from '../policy/policy.js';
import type { Position } from '../problems.js';

export interface Fault extends Position {
  cause: string;
  remedy: string;
}

export interface Finding extends Fault {
  /** The id of the check that failed. */
  check: string;
}

/** What the checks examine. They trust the source, and treat the composition as a claim about it. */
export interface Subject extends PolicySource {
  composition: Composition;
}

export interface Examination {
  /** How many cells, cases, terms or files were examined. */
  examined: number;
  faults: Fault[];
  /** What else a reader of the report should know. */
  notes?: string[];
}

export interface Invariant<Input = Subject> {
  id: string;
  /** What is true when the check passes. */
  claim: string;
  run(input: Input): Examination;
}

export function examineEach<Item>(items: readonly Item[], faultsOf: (item: Item) => Iterable<Fault>): Examination {
  return { examined: items.length, faults: items.flatMap((item) => [...faultsOf(item)]) };
}

/** A fault in a tier shows in that tier's cell of every domain; it is reported once. */
export function distinctFaults(faults: readonly Fault[]): Fault[] {
  return [...new Map(faults.map((fault) => [`${fault.file}:${fault.line}:${fault.cause}`, fault])).values()];
}
