import type { Cell } from '../compose.js';
import { isGate, type PlannedTask } from '../planning/steps.js';
import { reachable } from '../policy/graph.js';
import { resolved } from '../policy/policy.js';
import type { Capability } from '../policy/policy.schema.js';
import type { Position } from '../problems.js';
import { GATES, type Gate, ROUND_FIELDS, TIERS, type Tier } from '../tiers.js';
import { cellCheck } from './cells.js';
import type { Fault, Subject } from './check.js';

const REQUIRED_GATES: Record<Tier, readonly Gate[]> = { T0: [], T1: [], T2: ['review'], T3: GATES };

function locateStep({ policy, locate }: Subject, domain: string, stepId?: string): Position {
  const { strategy } = resolved(policy.domains, domain);
  const index = resolved(policy.strategies, strategy).steps.findIndex(({ id }) => id === stepId);
  return locate(['strategies', strategy, 'steps', index]);
}

function waitsFor({ tasks }: Cell, later: PlannedTask, earlier: PlannedTask): boolean {
  const dependenciesOf = (id: string): string[] => tasks.find((task) => task.id === id)?.dependencies ?? [];
  return reachable(later.dependencies, dependenciesOf).has(earlier.id);
}

function may({ members }: Cell, name: string, capability: Capability): boolean {
  return members.some((member) => member.name === name && member.toolPolicy.includes(capability));
}

/** Steps that can change files though they are not called work. `independence` refuses a checker that can. */
function otherWriters(cell: Cell): PlannedTask[] {
  return cell.tasks.filter(
    ({ kind, assignee }) => (kind === 'research' || kind === 'requirements') && may(cell, assignee, 'write'),
  );
}

export const lightTiers = cellCheck('light-tiers', 'T0 and T1 have no review', function* ({ tier, cell }, { locate }) {
  if (tier !== 'T0' && tier !== 'T1') return;
  for (const gate of new Set([...cell.gates, ...cell.tasks.map(({ kind }) => kind).filter(isGate)])) {
    yield {
      ...locate(['levels', 'tiers', tier, 'gates']),
      cause: `${tier} plans hold a ${gate} task`,
      remedy: 'Remove the gate. Work that needs it belongs in a higher tier: add a keyword or a path rule.',
    };
  }
});

export const confirmation = cellCheck(
  'confirmation',
  'only T3 asks a person and fixes its requirements first, and it does both',
  function* ({ tier, cell }, { locate }) {
    const due = tier === 'T3';
    if (cell.needsConfirmation !== due) {
      const cause = due ? 'T3 does not ask a person to confirm' : `${tier} asks a person to confirm; only T3 may`;
      yield { ...locate(['levels', 'tiers', tier, 'confirm']), cause, remedy: `Set confirm: ${due}.` };
    }
    if (cell.gates.includes('requirements') !== due) {
      const cause = due ? 'T3 has no requirements freeze' : `${tier} has a requirements freeze; only T3 may`;
      const remedy = due ? 'Add "requirements" to its gates.' : 'Remove "requirements" from its gates.';
      yield { ...locate(['levels', 'tiers', tier, 'gates']), cause, remedy };
    }
  },
);

export const heavyTiers = cellCheck(
  'heavy-tiers',
  'T2 is reviewed; T3 is also verified, on the slow gear',
  function* ({ tier, cell }, { locate }) {
    for (const gate of REQUIRED_GATES[tier].filter((each) => each !== 'requirements' && !cell.gates.includes(each))) {
      const remedy = `Add "${gate}" to its gates.`;
      yield { ...locate(['levels', 'tiers', tier, 'gates']), cause: `${tier} has no ${gate} gate`, remedy };
    }
    if (tier === 'T3' && [cell, ...cell.members].some(({ gear }) => gear !== 'slow')) {
      yield {
        ...locate(['levels', 'tiers', tier, 'gear']),
        cause: 'T3 runs on the fast gear',
        remedy: 'Set gear: slow.',
      };
    }
  },
);

export const gatesStaffed = cellCheck(
  'gates-staffed',
  'each gate has a task in the right order, in a team within its limit',
  function* ({ domain, tier, cell, name }, subject): Generator<Fault> {
    const level = subject.policy.levels.tiers[tier];
    const work = cell.tasks.filter(({ kind }) => kind === 'work' || (tier === 'T0' && kind === 'research'));
    if (work.length === 0) {
      yield {
        ...locateStep(subject, domain),
        cause: `${name} has no work step`,
        remedy: `Add one that runs at ${tier}.`,
      };
    }
    for (const gate of level.gates) {
      const holders = cell.tasks.filter(({ kind }) => kind === gate);
      const guards = (holder: PlannedTask, task: PlannedTask): boolean =>
        gate === 'requirements' ? waitsFor(cell, task, holder) : waitsFor(cell, holder, task);
      const unguarded = (gate === 'requirements' ? work : [...work, ...otherWriters(cell)]).find(
        (task) => !holders.some((holder) => guards(holder, task)),
      );
      if (!unguarded) continue;
      const side = gate === 'requirements' ? 'before' : 'after';
      yield {
        ...locateStep(subject, domain, (holders[0] ?? unguarded).id),
        cause: `${name} has no ${gate} step ${side} step "${unguarded.id}"`,
        remedy: `Put a step of kind "${gate}" ${side} it, and let that run at ${tier}.`,
      };
    }
    if (cell.members.length <= level.maxTeam) return;
    yield {
      ...subject.locate(['levels', 'tiers', tier, 'maxTeam']),
      cause: `${name} needs ${cell.members.length} members, above maxTeam ${level.maxTeam}`,
      remedy: 'Give its steps fewer roles, or raise maxTeam.',
    };
  },
);

export const independence = cellCheck(
  'independence',
  'a reviewer or verifier is never the author, and can read but not edit',
  function* ({ domain, cell, name }, subject) {
    const authors = new Set(cell.tasks.filter(({ kind }) => kind === 'work').map(({ assignee }) => assignee));
    for (const { id, kind, assignee } of cell.tasks) {
      if (kind !== 'review' && kind !== 'verification') continue;
      if (authors.has(assignee)) {
        const cause = `in ${name}, "${assignee}" does the ${kind} of its own work`;
        yield { ...locateStep(subject, domain, id), cause, remedy: `Give the step a role of kind "${kind}".` };
      } else if (may(cell, assignee, 'write')) {
        const cause = `"${assignee}" can edit what it checks in the ${kind}`;
        yield { ...subject.locate(['roles', assignee, 'suites']), cause, remedy: 'Use suites without "write".' };
      } else if (!may(cell, assignee, 'read') && !may(cell, assignee, 'shell')) {
        const cause = `"${assignee}" cannot read what it checks in the ${kind}`;
        yield { ...subject.locate(['roles', assignee, 'suites']), cause, remedy: 'Use a suite with "read".' };
      }
    }
  },
);

export const monotonic = cellCheck(
  'monotonic',
  'nothing gets lighter as the tier rises',
  function* ({ domain, tier, cell }, { composition, policy, locate }) {
    const below = TIERS[TIERS.indexOf(tier) - 1];
    if (!below) return;
    const lower = resolved(composition.domains, domain).tiers[below];
    const [floor, lowerFloor] = [policy.levels.tiers[tier].floor, policy.levels.tiers[below].floor];
    const reviewsSlowly = ({ members }: Cell): boolean => members.some((m) => m.kind === 'review' && m.gear === 'slow');
    const lighter: [boolean, ...string[]][] = [
      ...ROUND_FIELDS.flatMap((field): [boolean, ...string[]][] => [
        [cell.reviewPolicy[field] < lower.reviewPolicy[field], 'cap', field],
        [(floor?.[field] ?? 1) < (lowerFloor?.[field] ?? 1), 'floor', field],
      ]),
      [lower.gates.some((gate) => !cell.gates.includes(gate)), 'gates'],
      [lower.gear === 'slow' && cell.gear === 'fast', 'gear'],
      [reviewsSlowly(lower) && !reviewsSlowly(cell), 'gateGear'],
      [lower.needsConfirmation && !cell.needsConfirmation, 'confirm'],
      [cell.maxTeam < lower.maxTeam, 'maxTeam'],
    ];
    for (const [, ...path] of lighter.filter(([isLighter]) => isLighter)) {
      yield {
        ...locate(['levels', 'tiers', tier, ...path]),
        cause: `${tier} is lighter than ${below} in ${path.join('.')}`,
        remedy: `Make ${tier} at least as heavy as ${below} there.`,
      };
    }
  },
);
