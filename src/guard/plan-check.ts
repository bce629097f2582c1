import { type Cell, composeCell } from '../compose.js';
import { roundLimit } from '../gates/engine.js';
import { explainGrade } from '../grading/explain.js';
import { gradeTask } from '../grading/grade.js';
import type { KeyPath } from '../input/validate.js';
import { findDomain } from '../plan.js';
import { matchDomains } from '../planning/domains.js';
import { reachable } from '../policy/graph.js';
import type { Policy } from '../policy/policy.js';
import { GATES, higherTier, ROUND_FIELDS, type Tier } from '../tiers.js';
import { closingGates } from './cells.js';
import type { PlanFile } from './plan.schema.js';
import { asksForReview, gateOfTask } from './work-names.js';

export interface PlanFinding {
  rule: 'tier' | 'no-quality-task' | 'team-size' | 'rounds' | 'gate-owed' | 'independence' | 'gear';
  /** Where in the plan. */
  path: KeyPath;
  cause: string;
}

export interface PlanCheck {
  tier: Tier;
  needsConfirmation: boolean;
  findings: PlanFinding[];
}

interface Subject {
  plan: PlanFile;
  cell: Cell;
  tier: Tier;
}

type PlanTask = PlanFile['tasks'][number];

function personOf({ assignee = 'captain' }: PlanTask): string {
  return assignee.trim().toLowerCase();
}

function* checkRounds({ plan, cell, tier }: Subject): Generator<PlanFinding> {
  for (const gate of GATES) {
    const wanted = cell.gates.includes(gate) || asksForReview(plan.text ?? '');
    const limit = wanted ? roundLimit(cell, gate) : 0;
    const places = plan.tasks.flatMap((task, index) => (gateOfTask(task) === gate ? index : []));
    if (places.length <= limit) continue;
    const path = ['tasks', Number(places[limit])];
    if (wanted) yield { rule: 'rounds', path, cause: `${places.length} ${gate} rounds, where ${tier} allows ${limit}` };
    else
      yield { rule: 'no-quality-task', path, cause: `a ${tier} task has no ${gate} step unless the user asks for one` };
  }
  for (const field of ROUND_FIELDS) {
    const [given = 0, limit] = [plan.reviewPolicy?.[field], cell.reviewPolicy[field]];
    if (given > limit)
      yield {
        rule: 'rounds',
        path: ['reviewPolicy', field],
        cause: `${field} is ${given}, where ${tier} allows ${limit}`,
      };
  }
}

function* checkTeam({ plan, cell, tier }: Subject): Generator<PlanFinding> {
  const team = new Set([
    ...plan.members.map(({ name }) => personOf({ assignee: name, dependencies: [] })),
    ...plan.tasks.map(personOf),
  ]);
  team.delete('captain');
  if (team.size > cell.maxTeam)
    yield { rule: 'team-size', path: ['members'], cause: `${team.size} members, where ${tier} allows ${cell.maxTeam}` };
  for (const [index, { name, gear }] of plan.members.entries()) {
    const gate = plan.tasks
      .filter(({ assignee }) => assignee === name)
      .map(gateOfTask)
      .find(Boolean);
    const planned =
      cell.members.find((member) => member.name === name) ?? cell.members.find(({ kind }) => kind === gate);
    const due = (planned ?? cell).gear;
    if (gear && gear !== due)
      yield {
        rule: 'gear',
        path: ['members', index, 'gear'],
        cause: `"${name}" runs ${gear}, where ${tier} gives it the ${due} gear`,
      };
  }
}

function* checkGates({ plan: { tasks }, cell, tier }: Subject): Generator<PlanFinding> {
  const changes = tasks.filter((task) => !gateOfTask(task) && task.kind !== 'research');
  const byId = new Map(tasks.map((task) => [task.id, task]));
  for (const gate of cell.gates.filter((each) => !tasks.some((task) => gateOfTask(task) === each))) {
    yield { rule: 'gate-owed', path: ['tasks'], cause: `a ${tier} plan needs a ${gate} task` };
  }
  for (const { gate } of closingGates(cell)) {
    const rounds = tasks.filter((task) => gateOfTask(task) === gate);
    for (const round of rounds.filter((each) => changes.some((change) => personOf(change) === personOf(each)))) {
      yield {
        rule: 'independence',
        path: ['tasks', tasks.indexOf(round)],
        cause: `"${personOf(round)}" does the ${gate} of its own work`,
      };
    }
    const awaited = reachable(
      rounds.flatMap(({ dependencies }) => dependencies),
      (id) => byId.get(id)?.dependencies ?? [],
    );
    // An integration is meant to follow the gates.
    const missed = changes.find(({ id = '', kind }) => kind !== 'integration' && !awaited.has(id));
    if (rounds.length > 0 && missed)
      yield { rule: 'gate-owed', path: ['tasks', tasks.indexOf(missed)], cause: `no ${gate} depends on this task` };
  }
}

/** The guard's rules, applied to a whole plan before anything runs. */
export function checkPlan(policy: Policy, plan: PlanFile): PlanCheck {
  const grade = gradeTask(policy.grading, { ...plan, text: plan.text ?? '' });
  const isGraded = plan.text !== undefined || grade.hits.length > 0;
  const tier = higherTier(plan.tier ?? 'T0', isGraded ? grade.tier : 'T0');
  const domain = plan.domain ?? matchDomains(policy, { ...plan, text: plan.text ?? '' })[0]?.domain;
  const cell = composeCell(policy, findDomain(policy, domain), tier);
  const findings = [checkRounds, checkTeam, checkGates].flatMap((check) => [...check({ plan, cell, tier })]);
  if (plan.tier && plan.tier < tier)
    findings.unshift({
      rule: 'tier',
      path: ['tier'],
      cause: `the plan says ${plan.tier}, but the task is ${explainGrade(grade)}`,
    });
  return { tier, needsConfirmation: cell.needsConfirmation, findings };
}
