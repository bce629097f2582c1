import { lookUp, type PolicySource } from '../policy/policy.js';
import type { BaselineRecord } from '../policy/policy.schema.js';
import { POLICY_FOLDER } from '../policy-folder.js';
import { ROUND_FIELDS, TIERS } from '../tiers.js';
import { actionCasesKept } from './actions.js';
import { raiseCommand } from './baseline.js';
import { caseKey, isGateCase, quoteCase } from './cases.js';
import { examineEach, type Invariant } from './check.js';
import { evidenceKept, type SourceWithEvidence } from './evidence.js';

function policyKept(base: PolicySource): Invariant<PolicySource> {
  return {
    id: 'base-policy',
    claim: 'a project that had its own policy at the base still has it',
    run: ({ builtIn }) =>
      examineEach(base.builtIn ? [] : [base], function* () {
        if (!builtIn) return;
        yield {
          file: `${POLICY_FOLDER}/orchestration/levels.yaml`,
          line: 1,
          cause: "the policy was removed, or moved out of reach, so the built-in one would replace the team's rules",
          remedy: 'Put it back. If it moved, name its new place with --root.',
        };
      }),
  };
}

function floorsKept(base: PolicySource): Invariant<PolicySource> {
  return {
    id: 'base-floors',
    claim: 'no floor is lower than at the base',
    run: ({ policy, locate }) =>
      examineEach(TIERS, function* (tier) {
        const [was, now] = [base.policy.levels.tiers[tier].floor, policy.levels.tiers[tier].floor];
        if (!was) return;
        const remedy = 'Put it back. A floor is the least review that the team agreed on for this tier.';
        if (!now) yield { ...locate(['levels', 'tiers', tier]), cause: `the floor of ${tier} was removed`, remedy };
        for (const field of ROUND_FIELDS.filter((each) => now && now[each] < was[each])) {
          const cause = `the ${tier} floor of ${field} was lowered from ${was[field]} to ${now?.[field]}`;
          yield { ...locate(['levels', 'tiers', tier, 'floor', field]), cause, remedy };
        }
      }),
  };
}

function gateCasesKept(base: PolicySource): Invariant<PolicySource> {
  return {
    id: 'base-cases',
    claim: 'no gate case was removed or weakened',
    run({ cases }) {
      const present = new Map(cases.map((each) => [caseKey(each), each]));
      const guarding = new Set(cases.filter((each) => isGateCase(each) && each.tier === 'T3').map(caseKey));
      return examineEach(base.cases.filter(isGateCase), function* (was) {
        if (guarding.has(caseKey(was))) return;
        const now = present.get(caseKey(was));
        yield {
          ...(now ?? was).position,
          cause: `the gate case ${quoteCase(was)} was ${now ? `weakened to ${now.tier} (${now.kind})` : 'removed or reworded'}`,
          remedy: 'Put it back as it was. Gate cases are only ever added.',
        };
      });
    },
  };
}

function raisesRecorded({ policy: { baseline: was } }: PolicySource): Invariant<PolicySource> {
  return {
    id: 'base-baseline',
    claim: 'each baseline that rose since the base has a new recorded reason',
    run: ({ policy: { baseline }, locate }) =>
      examineEach(Object.entries(baseline.domains), function* ([id, values]) {
        const before = lookUp(was.domains, id);
        const risen = ROUND_FIELDS.filter((field) => before && values[field] > before[field]);
        if (risen.length === 0) return;
        const isOwn = ({ domain }: BaselineRecord): boolean => domain === id;
        // Editing an old record, or adopting the domain a second time, gives no reason for a raise.
        const raises = baseline.history
          .filter(isOwn)
          .slice(was.history.filter(isOwn).length)
          .filter(({ from }) => from);
        for (const field of risen) {
          if (raises.some(({ from, to }) => to[field] >= values[field] && to[field] > (from?.[field] ?? 0))) continue;
          yield {
            ...locate(['baseline', 'domains', id, field]),
            cause: `the baseline ${field} of "${id}" rose from ${before?.[field]} to ${values[field]} with no recorded reason`,
            remedy: `Put it back and run: ${raiseCommand(id, field, values[field])}`,
          };
        }
      }),
  };
}

export function checksAgainst(base: SourceWithEvidence): Invariant<SourceWithEvidence>[] {
  return [
    policyKept(base),
    floorsKept(base),
    gateCasesKept(base),
    actionCasesKept(base),
    raisesRecorded(base),
    evidenceKept(base),
  ];
}
