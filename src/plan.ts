import { type Cell, composeCell } from './compose.js';
import { type Grade, gradeTask, type Task } from './grading/grade.js';
import { suggestName } from './input/nearest.js';
import { foldTyping } from './input/validate.js';
import { type DomainMatch, matchDomains, otherGuidance } from './planning/domains.js';
import type { Member } from './planning/members.js';
import { type Policy, resolved } from './policy/policy.js';
import { InputError } from './problems.js';
import type { Tier } from './tiers.js';

export interface Plan extends Cell {
  tier: Tier;
  domain: string;
  /** Every domain whose `match` fits the task. The first leads, unless a domain was named. */
  matches: DomainMatch[];
  grade: Grade;
  members: (Member & { prompt: string })[];
}

/** The id of the domain that a user named, in any letter case; with no name, the policy's default. */
export function findDomain(policy: Policy, name: string = policy.levels.defaultDomain): string {
  const ids = Object.keys(policy.domains);
  const typed = foldTyping(name);
  const id = ids.find((each) => each.toLowerCase() === typed);
  if (id === undefined) throw new InputError({ cause: `unknown domain "${name}"`, remedy: suggestName(name, ids) });
  return id;
}

/** A task gets the cell of its own tier, whatever its domain's usual tier is. */
export function planTask(policy: Policy, task: Task, domainName?: string): Plan {
  const matches = matchDomains(policy, task);
  const domain = findDomain(policy, domainName ?? matches[0]?.domain);
  const grade = gradeTask(policy.grading, task);
  const cell = composeCell(policy, domain, grade.tier);
  const members = cell.members.map((member) => ({
    ...member,
    prompt: resolved(policy.roles, member.name).prompt.trim(),
  }));
  const rules = [cell.rules, ...otherGuidance(policy, domain, matches)].join(' ');
  return { tier: grade.tier, domain, matches, ...cell, rules, members, grade };
}
