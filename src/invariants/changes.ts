import { type Cell, type Composition, cellsOf, compose } from '../compose.js';
import { quote } from '../grading/explain.js';
import { gradeTask } from '../grading/grade.js';
import type { Sense, TableName } from '../grading/rules.js';
import { readTable } from '../patterns/table.js';
import type { PolicySource } from '../policy/policy.js';
import { budgetOf, describeBudget } from '../routing/budget.js';
import { formatRounds, GEARS, TIERS } from '../tiers.js';
import { actionCaseKey, ruleOfCase } from './actions.js';
import { caseKey, quoteCase } from './cases.js';
import { findUnmet } from './soundness.js';

/** One difference from the base. What was added has no `before`; what was removed has no `after`. */
export interface PolicyChange {
  kind: 'cell' | 'case' | 'keyword' | 'path' | 'command' | 'action' | 'setting';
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
    ...cell.members.map(({ name, gear, toolPolicy }) => `member ${name} (${[gear, ...toolPolicy].join(' ')})`),
    ...cell.tasks.flatMap(({ id, kind, assignee, dependencies, subject }) => [
      `task ${id} (${kind} by ${assignee}${dependencies.length > 0 ? `, after ${dependencies.join(' and ')}` : ''})`,
      `${id} asks "${subject.trim()}"`,
    ]),
    ...cell.deliverables.map((item) => `deliverable "${item}"`),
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

/** Every entry of a table, as a false friend or a light path lowers grades as surely as a lost keyword does. */
function describeEntries({ policy: { grading } }: PolicySource, table: TableName): Described {
  const lists = new Map<string, Set<string>>();
  for (const { term, sense } of readTable(grading[table])) {
    const { tier, list, action } = grading.senses[sense] as Sense;
    lists.set(term, (lists.get(term) ?? new Set<string>()).add(tier ? `${tier} ${list}` : (action ?? list)));
  }
  return new Map(
    [...lists].map(([term, names]) => [term, { name: `"${term}"`, aspects: [[...names].sort().join(', ')] }]),
  );
}

const SIZES = ['manyFiles', 'smallLines', 'mediumLines', 'largeLines', 'inertLines'] as const;

/** Each kind of action with its rule and its lists, and each case with the rule that it gets. */
function describeActions(source: PolicySource): Described {
  const described: Described = new Map();
  for (const [name, { rule, ...fields }] of Object.entries(source.policy.grading.actions)) {
    const entries = Object.entries(fields).flatMap(([field, value]) =>
      [value].flat().map((entry) => `${field} ${JSON.stringify(entry)}`),
    );
    described.set(name, { name, aspects: [`rule ${rule}`, ...entries] });
  }
  for (const each of source.actionCases) {
    const aspects = [`expects ${each.rule}`, `gets ${ruleOfCase(source, each)}`];
    described.set(actionCaseKey(each), { name: quote(each.call), aspects });
  }
  return described;
}

/** What steers grades and agents, and shows in no cell. */
function describeSettings({ policy: { levels, grading, models, domains, roles } }: PolicySource): Described {
  const settings: (readonly [string, unknown])[] = [
    ['defaultDomain', levels.defaultDomain],
    ...SIZES.map((size) => [`grading.${size}`, grading[size]] as const),
    ['content rules switched off', grading.contentOff],
    ['pairs switched off', grading.pairsOff],
    ...Object.entries(levels.targets).flatMap(([host, target]) => [
      [`targets.${host}.domains`, target.domains] as const,
      ...Object.entries(target.tools).map(([name, tools]) => [`targets.${host}.tools.${name}`, tools] as const),
    ]),
    ...TIERS.map((tier) => [`work of ${tier}`, levels.tiers[tier].work] as const),
    ...TIERS.map((tier) => [`budget of ${tier}`, describeBudget(budgetOf(levels, tier))] as const),
    ...TIERS.map((tier) => {
      const { floor } = levels.tiers[tier];
      return [`floor of ${tier}`, floor && formatRounds(floor)] as const;
    }),
    ...GEARS.map(
      (gear) => [`${gear} models`, models.gears[gear].map(({ provider, model }) => `${provider}/${model}`)] as const,
    ),
    ...Object.entries(models.hosts).map(([host, gears]) => [`models of ${host}`, gears] as const),
    ...Object.entries(domains).map(([id, { tier }]) => [`usual tier of ${id}`, tier] as const),
    ...Object.entries(domains).flatMap(([id, { match }]) => (match ? [[`match of ${id}`, match] as const] : [])),
    ...Object.entries(roles).map(([id, { kind }]) => [`kind of ${id}`, kind] as const),
    ...Object.entries(roles).map(([id, { prompt }]) => [`prompt of ${id}`, prompt.trim()] as const),
  ];
  return new Map(settings.map(([name, value]) => [name, { name, aspects: [JSON.stringify(value ?? 'unset')] }]));
}

/** What `aspects` has and `other` lacks. Of something added or removed, the first two aspects say enough. */
function particular(aspects: string[] | undefined, other: string[] | undefined): string | undefined {
  const own = other ? aspects?.filter((aspect) => !other.includes(aspect)) : aspects?.slice(0, 2);
  return own && (own.join('; ') || 'nothing');
}

function differences(kind: PolicyChange['kind'], was: Described, now: Described): PolicyChange[] {
  return [...new Map([...was, ...now])].flatMap(([key, { name }]) => {
    const [before, after] = [was.get(key)?.aspects, now.get(key)?.aspects];
    const change = { kind, name, before: particular(before, after), after: particular(after, before) };
    return change.before === change.after ? [] : [change];
  });
}

export function listChanges(base: PolicySource, present: PolicySource): PolicyChange[] {
  return [
    ...differences('cell', describeCells(base), describeCells(present)),
    ...differences('case', describeCases(base), describeCases(present)),
    ...differences('keyword', describeEntries(base, 'phrases'), describeEntries(present, 'phrases')),
    ...differences('path', describeEntries(base, 'paths'), describeEntries(present, 'paths')),
    ...differences('command', describeEntries(base, 'commands'), describeEntries(present, 'commands')),
    ...differences('action', describeActions(base), describeActions(present)),
    ...differences('setting', describeSettings(base), describeSettings(present)),
  ];
}
