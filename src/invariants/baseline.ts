import { lookUp, type PolicySource } from '../policy/policy.js';
import { ROUND_FIELDS } from '../tiers.js';
import { examineEach, type Invariant } from './check.js';

export function raiseCommand(domain: string, field: string, value: number): string {
  return `tiergate baseline raise ${domain} ${field}=${value} --reason "…"`;
}

export const adopted: Invariant<PolicySource> = {
  id: 'baseline-adopted',
  claim: 'every domain has a baseline, which its rounds may not exceed',
  run: ({ policy, locate }) =>
    examineEach(Object.keys(policy.domains), function* (id) {
      if (lookUp(policy.baseline.domains, id)) return;
      yield {
        ...locate(['domains', id]),
        cause: `domain "${id}" has no pre-change values in the baseline`,
        remedy: `Run: tiergate baseline adopt ${id}`,
      };
    }),
};

export const recorded: Invariant<PolicySource> = {
  id: 'baseline-recorded',
  claim: 'no baseline appeared or rose without a recorded reason',
  run({ policy: { baseline }, locate }) {
    const latest = new Map(baseline.history.map(({ domain, to }) => [domain, to]));
    return examineEach(Object.entries(baseline.domains), function* ([id, values]) {
      const record = latest.get(id);
      if (!record) {
        const remedy = `Remove the entry and run: tiergate baseline adopt ${id}`;
        yield { ...locate(['baseline', 'domains', id]), cause: `the baseline of "${id}" has no record`, remedy };
        return;
      }
      for (const field of ROUND_FIELDS.filter((each) => values[each] > record[each])) {
        yield {
          ...locate(['baseline', 'domains', id, field]),
          cause: `the baseline ${field} of "${id}" is ${values[field]}, but its last record says ${record[field]}`,
          remedy: `Put it back and run: ${raiseCommand(id, field, values[field])}`,
        };
      }
    });
  },
};
