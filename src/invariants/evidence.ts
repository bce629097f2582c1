import { describeCatch, describeFindings, plural } from '../audit/describe.js';
import type { Catch, Evidence } from '../audit/evidence.schema.js';
import { totalFindings } from '../audit/run.js';
import type { PolicySource } from '../policy/policy.js';
import { GATES, type Gate } from '../tiers.js';
import { type Check, examineEach } from './check.js';

export const EVIDENCE_FILE = 'state/gate-evidence.json';
const CATCHES_SHOWN = 3;

function notesOn(gate: Gate, catches: readonly Catch[]): string[] {
  const total = `${gate}: ${plural(catches.length, 'catch', 'catches')}, ${describeFindings(totalFindings(catches))}`;
  const latest = catches.slice(-CATCHES_SHOWN).reverse();
  return catches.length > 0 ? [total, ...latest.map((each) => `  ${describeCatch(each)}`)] : [];
}

export const gateEvidence: Check<PolicySource & { evidence: Evidence }> = {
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
