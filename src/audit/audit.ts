import { addEvidence } from '../catches/evidence.js';
import type { Evidence } from '../catches/evidence.schema.js';
import type { PolicySource } from '../policy/policy.js';
import { catchesOf } from './catches.js';
import { findUnreferenced, type Unreferenced } from './dead.js';
import { type Demotion, findDemotions } from './demotion.js';
import { type GateVerdict, judgeGates } from './gates.js';
import { findNotes, type Note } from './notes.js';
import type { Run } from './run.js';

export interface AuditRecords {
  runs?: readonly Run[];
  /** What earlier audits saved. */
  evidence?: Evidence;
  /** Epoch milliseconds. It limits the verdicts, and never erases saved evidence. */
  since?: number;
}

/** Files are relative to the policy root. */
export interface Audit {
  unreferenced: Unreferenced[];
  notes: Note[];
  gates: GateVerdict[];
  /** The edits of the levels file that make each demoted gate lighter. */
  demotions: Demotion[];
  /** The saved evidence with the catches of `runs` added. */
  evidence: Evidence;
}

/** Asks of each part of a policy: has it ever changed a decision? */
export function auditPolicy(source: PolicySource, { runs = [], evidence: saved, since }: AuditRecords = {}): Audit {
  const evidence = addEvidence(saved, source.policy, (gate) => catchesOf(runs, gate));
  const verdicts = judgeGates(evidence, runs, since);
  const demotions = findDemotions(source, verdicts, evidence);
  const isRequired = ({ gate, verdict }: GateVerdict): boolean =>
    verdict === 'demote' && !demotions.some((each) => each.gate === gate);
  return {
    unreferenced: findUnreferenced(source),
    notes: findNotes(source),
    gates: verdicts.map((each) => (isRequired(each) ? { ...each, verdict: 'keep', required: true } : each)),
    demotions,
    evidence,
  };
}
