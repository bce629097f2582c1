import { composeCell } from '../compose.js';
import { REPORT_FORMAT } from '../gates/report.js';
import { type Member, modelFor } from '../planning/members.js';
import { isGate } from '../planning/steps.js';
import { type Policy, resolved } from '../policy/policy.js';
import { type Gate, TIERS } from '../tiers.js';

/** A member as a host's agent file describes it. */
export interface HostAgent {
  name: string;
  description: string;
  prompt: string;
  model: string;
  toolPolicy: Member['toolPolicy'];
}

/** Builds and tests write their own files, so only a role with no shell fits a read-only sandbox. */
export function isReadOnly({ toolPolicy }: HostAgent): boolean {
  return !toolPolicy.includes('write') && !toolPolicy.includes('shell');
}

/** Heaviest tier first, as T0 takes writing away from a role that otherwise has it. */
function staffOf(policy: Policy): Member[] {
  const matched = Object.keys(policy.domains).filter((id) => resolved(policy.domains, id).match);
  const domains = [policy.levels.defaultDomain, ...matched];
  return TIERS.toReversed().flatMap((tier) => domains.flatMap((id) => composeCell(policy, id, tier).members));
}

/** An agent file fixes its model, so a role that works in both gears has two. */
function agentName(policy: Policy, { name, gear }: Member): string {
  const alsoFast = staffOf(policy).some((member) => member.name === name && member.gear === 'fast');
  return `tiergate-${name}${gear === 'slow' && alsoFast ? '-slow' : ''}`;
}

/** Tells a lead that has agent files how a gate is run. A host finds those of a project from some folders only. */
export function howToStartGate(gate: Gate, member: Member, policy: Policy): string {
  const agent = `the "${agentName(policy, member)}" agent (if you have none, a general one, named "${gate}")`;
  return gate === 'requirements'
    ? `First start ${agent} with the request, and work to the requirements that it freezes.`
    : `For the ${gate}, start ${agent} with the request and the files changed, once the change is complete.`;
}

/** The members of the domains that a host's tasks can fall in: the default one, and those with a `match`. */
export function hostAgents(policy: Policy, host: string): HostAgent[] {
  const staff = new Map(
    staffOf(policy)
      .toReversed()
      .map((member) => [agentName(policy, member), member]),
  );
  return [...staff.keys()].sort().map((name) => {
    const { name: role, kind, gear, toolPolicy } = staff.get(name) as Member;
    const { description, prompt } = resolved(policy.roles, role);
    const use = isGate(kind)
      ? " Use it when Tiergate's rules or the user ask for it."
      : name.endsWith('-slow')
        ? ' For T3 tasks.'
        : '';
    return {
      name,
      description: `${description.trim()}${use}`,
      prompt: isGate(kind) ? `${prompt.trim()}\n\n${REPORT_FORMAT}` : prompt.trim(),
      model: modelFor(policy.models, gear, host),
      toolPolicy,
    };
  });
}
