import { type Cell, type Composition, cellsOf, compose } from '../compose.js';
import { gradeTask } from '../grading/grade.js';
import { listTerms } from '../grading/listing.js';
import type { PolicySource } from '../policy/policy.js';
import { formatRounds } from '../tiers.js';
import { caseKey, quoteCase } from './cases.js';
import { findUnmet } from './soundness.js';

/** One difference from the base. What was added has no `before`; what was removed has no `after`. */
export interface Change {
  kind: 'cell' | 'case' | 'keyword';
  name: string;
  before?: string;
  after?: string;
}

/** Things by their key, each with a name to show and its aspects in words. */
type Described = Map<string, { name: string; aspects: string[] }>;

function aspectsOf(cell: Cell): string[] {
  return [
    `rounds ${formatRounds(cell.reviewPolicy)}`,
    `gates ${cell.gates.join(', ') || 'none'}`,
    `${cell.gear} gear (${cell.model})`,
    cell.needsConfirmation ? 'confirmed by a person' : 'no confirmation',
    `team of at most ${cell.maxTeam}`,
    `members ${cell.members.map(({ name, gear, toolPolicy }) => `${name} (${[gear, ...toolPolicy].join(' ')})`).join(', ')}`,
    `tasks ${cell.tasks.map(({ id, dependencies }) => [...dependencies, id].join(' → ')).join(', ')}`,
    `deliverables: ${cell.deliverables.join(', ')}`,
  ];
}

function describeCells(source: PolicySource): Described {
  const composition: Pick<Composition, 'domains'> =
    findUnmet(source).length > 0 ? { domains: {} } : compose(source.policy);
  return new Map(
    cellsOf(composition).map(({ domain, tier, cell }) => {
      const name = `${domain} at ${tier}`;
      const guidance = `guidance: ${source.policy.domains[domain]?.guidance?.trim() ?? 'none'}`;
      return [name, { name, aspects: [...aspectsOf(cell), guidance] }];
    }),
  );
}

function describeCases({ policy, cases }: PolicySource): Described {
  return new Map(
    cases.map((each) => {
      const aspects = [`${each.kind} case`, `expects ${each.tier}`, `graded ${gradeTask(policy.grading, each).tier}`];
      return [caseKey(each), { name: quoteCase(each), aspects }];
    }),
  );
}

function describeKeywords({ policy }: PolicySource): Described {
  return new Map(listTerms(policy.grading).map(({ term, tier }) => [term, { name: `"${term}"`, aspects: [tier] }]));
}

function differences(kind: Change['kind'], was: Described, now: Described): Change[] {
  return [...new Map([...was, ...now])].flatMap(([key, { name }]) => {
    const [before, after] = [was.get(key)?.aspects, now.get(key)?.aspects];
    // Of something added or removed, the first two aspects say enough.
    const differs = (_: string, index: number): boolean =>
      before && after ? before[index] !== after[index] : index < 2;
    const change = { kind, name, before: before?.filter(differs).join('; '), after: after?.filter(differs).join('; ') };
    return change.before === change.after ? [] : [change];
  });
}

export function listChanges(base: PolicySource, present: PolicySource): Change[] {
  return [
    ...differences('cell', describeCells(base), describeCells(present)),
    ...differences('case', describeCases(base), describeCases(present)),
    ...differences('keyword', describeKeywords(base), describeKeywords(present)),
  ];
}
