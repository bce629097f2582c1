import { describeCatch, describeFindings } from '../catches/describe.js';
import { addEvidence, catchKey } from '../catches/evidence.js';
import type { Catch, Evidence } from '../catches/evidence.schema.js';
import { totalFindings } from '../catches/findings.js';
import { plural } from '../format.js';
import type { PolicySource } from '../policy/policy.js';
import { GATES, type Gate } from '../tiers.js';
import { examineEach, type Invariant } from './check.js';

export const EVIDENCE_FILE = 'state/gate-evidence.json';
const CATCHES_SHOWN = 3;

function notesOn(gate: Gate, catches: readonly Catch[]): string[] {
  const total = `${gate}: ${plural(catches.length, 'catch', 'catches')}, ${describeFindings(totalFindings(catches))}`;
  const latest = catches.slice(-CATCHES_SHOWN).reverse();
  return catches.length > 0 ? [total, ...latest.map((each) => `  ${describeCatch(each)}`)] : [];
}

/** A policy with what its gates have caught, if an audit has saved that. */
export interface SourceWithEvidence extends PolicySource {
  evidence?: Evidence;
}

export const gateEvidence: Invariant<PolicySource & { evidence: Evidence }> = {
  id: 'gate-evidence',
  claim: 'a gate that has caught something stays in the tiers that had it',
  run({ policy, locate, evidence }) {
    const held = GATES.flatMap((gate) => {
      const { tiers = [], catches = [] } = evidence.gates[gate] ?? {};
      const latest = catches.at(-1);
      return latest ? tiers.map((tier) => ({ gate, tier, latest })) : [];
    });
    const outcome = examineEach(held, function* ({ gate, tier, latest }) {
      if (policy.levels.tiers[tier].gates.includes(gate)) return;
      yield {
        ...locate(['levels', 'tiers', tier, 'gates']),
        cause: `${tier} has lost its ${gate} gate, which has caught something: ${describeCatch(latest)}`,
        remedy: `Add "${gate}" to its gates again. The evidence is in ${EVIDENCE_FILE}.`,
      };
    });
    return { ...outcome, notes: GATES.flatMap((gate) => notesOn(gate, evidence.gates[gate]?.catches ?? [])) };
  },
};

function* losses(gate: Gate, before: Evidence | undefined, after: Evidence | undefined): Generator<string> {
  const { tiers = [], catches = [] } = before?.gates[gate] ?? {};
  const now = after?.gates[gate];
  const kept = new Set(now?.catches.map(catchKey));
  const gone = catches.filter((each) => !kept.has(catchKey(each)));
  const latest = gone.at(-1);
  if (latest) yield `${plural(gone.length, 'catch', 'catches')}, the latest in ${describeCatch(latest)}`;
  if (now) yield* tiers.filter((tier) => !now.tiers.includes(tier)).map((tier) => `its hold on ${tier}`);
}

/** Without this, one change could remove a gate together with the evidence that holds it, or two changes in turn. */
export function evidenceKept(base: SourceWithEvidence): Invariant<SourceWithEvidence> {
  return {
    id: 'base-evidence',
    claim: 'no recorded catch was removed, nor a gate that had one at the base',
    run(source) {
      const thinned = examineEach(GATES, function* (gate) {
        for (const loss of losses(gate, base.evidence, source.evidence)) {
          const remedy = 'Put it back. Evidence is only ever added; after a merge conflict, keep both sides.';
          yield { file: EVIDENCE_FILE, line: 1, cause: `the evidence of the ${gate} gate has lost ${loss}`, remedy };
        }
      });
      // A tier may have been given the gate after the last audit, so the base's policy counts too.
      const removed = gateEvidence.run({ ...source, evidence: addEvidence(base.evidence, base.policy, () => []) });
      return { examined: removed.examined, faults: [...removed.faults, ...thinned.faults] };
    },
  };
}
