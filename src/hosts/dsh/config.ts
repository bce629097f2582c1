import type { Cell, Composition } from '../../compose.js';
import { type Member, modelFor } from '../../planning/members.js';
import type { PlannedTask } from '../../planning/steps.js';
import { type Policy, resolved } from '../../policy/policy.js';
import type { Capability } from '../../policy/policy.schema.js';
import { type ReviewPolicy, ROUND_FIELDS, recordOf } from '../../tiers.js';
import { PolicyFault } from '../policy-fault.js';
import { HEAVY_TIERS, LIGHT_PROFILE, profiledDomains, profileName } from './profiles.js';

interface ProfileMember {
  name: string;
  role: string;
  model: string;
  executionPrompt: string;
  tool_policy?: string;
}

interface Profile {
  description: string;
  protocol: string;
  taskPlanning: 'seed' | 'captain';
  reviewPolicy: ReviewPolicy;
  members: ProfileMember[];
  tasks?: Omit<PlannedTask, 'kind'>[];
}

/** The `config` of the AgentTeams plugin. The host throws on any other key inside a profile. */
export interface DshConfig {
  maxMembers: number;
  memberMaxDepth: number;
  profiles: Record<string, Profile>;
  toolPolicies: Record<string, { deny: string[] }>;
}

const UNDENIABLE_TOOL = /^(run_code|agent_teams_(claim_task|update_task|send_message|status))$/;

/** The host reads `{{x}}` in a system prompt as a variable, throws on an unknown one, and has no escape. */
function asPromptText(text: string): string {
  return text.replace(/\{(?=\{)/g, '{ ');
}

/** A deny list, because an allow list would also take away the user's skills and other tools. */
function toolPolicyOf({ levels }: Policy, member: Member): { id: string; deny: string[] } | undefined {
  const { tools } = levels.targets.dsh;
  const lacking = (Object.keys(tools) as Capability[]).filter((each) => !member.toolPolicy.includes(each)).sort();
  const deny = lacking.flatMap((capability) => tools[capability].map((tool) => tool.trim()));
  for (const capability of lacking) {
    const index = tools[capability].findIndex((tool) => UNDENIABLE_TOOL.test(tool.trim()));
    if (index < 0) continue;
    const cause = `AgentTeams cannot deny "${tools[capability][index]}"`;
    throw new PolicyFault(['levels', 'targets', 'dsh', 'tools', capability, index], cause, 'Remove it.');
  }
  return deny.length > 0 ? { id: `no-${lacking.join('-')}`, deny } : undefined;
}

function membersOf(policy: Policy, { roles }: Composition, cell: Cell): ProfileMember[] {
  return cell.members.map((member) => {
    const { name, gear } = member;
    if (name.toLowerCase() === 'captain')
      throw new PolicyFault(['roles', name], 'AgentTeams keeps the name "captain" for the lead', 'Rename the role.');
    const { description, prompt } = resolved(roles, name);
    const model = modelFor(policy.models, gear, 'dsh');
    const [role, executionPrompt] = [asPromptText(description), asPromptText(prompt)];
    return { name, role, model, executionPrompt, tool_policy: toolPolicyOf(policy, member)?.id };
  });
}

function lightProfile(policy: Policy, composition: Composition, cell: Cell): Profile {
  const lightCells = Object.values(composition.domains).flatMap(({ tiers }) => [tiers.T0, tiers.T1]);
  return {
    description: 'T0 and T1 tasks of any domain: no review.',
    protocol: `For T0 and T1 tasks of any domain; a T0 task changes nothing. ${asPromptText(cell.rules)} Give every task the kind "work".`,
    // A seeded task is always plain work, so this plan cannot grow a gate.
    taskPlanning: 'seed',
    reviewPolicy: recordOf(ROUND_FIELDS, (field) => Math.min(...lightCells.map((each) => each.reviewPolicy[field]))),
    members: membersOf(policy, composition, cell),
    tasks: cell.tasks.map(({ kind: _, ...task }) => ({ ...task, subject: task.subject.trim() })),
  };
}

function describeTask({ id, kind, assignee, subject, dependencies }: PlannedTask): string {
  const hostKind = kind === 'work' ? 'implementation' : kind === 'research' ? 'work' : kind;
  const after = dependencies.length > 0 ? `, after ${dependencies.join(' and ')}` : '';
  return `- ${id} (kind "${hostKind}", for ${assignee}${after}): ${subject.trim()}`;
}

function heavyProfile(policy: Policy, composition: Composition, cell: Cell, description: string): Profile {
  return {
    description: asPromptText(description),
    protocol: asPromptText(
      [`${description} ${cell.rules}`, 'Create these tasks:', ...cell.tasks.map(describeTask)].join('\n'),
    ),
    // Only a task that the captain creates can have a kind, and so be a gate.
    taskPlanning: 'captain',
    reviewPolicy: cell.reviewPolicy,
    members: membersOf(policy, composition, cell),
  };
}

export function dshConfig(policy: Policy, composition: Composition): DshConfig {
  const light = resolved(composition.domains, policy.levels.defaultDomain).tiers.T1;
  const profiles: Record<string, Profile> = { [LIGHT_PROFILE]: lightProfile(policy, composition, light) };
  const cells = [light];
  for (const domain of profiledDomains(policy)) {
    for (const tier of HEAVY_TIERS) {
      const cell = resolved(composition.domains, domain).tiers[tier];
      const description = `For ${tier} tasks in ${domain}: ${resolved(policy.domains, domain).description.trim()}`;
      profiles[profileName(domain, tier)] = heavyProfile(policy, composition, cell, description);
      cells.push(cell);
    }
  }
  const toolPolicies = cells.flatMap(({ members }) => members.flatMap((member) => toolPolicyOf(policy, member) ?? []));
  return {
    maxMembers: Math.max(...cells.map(({ maxTeam }) => maxTeam)),
    memberMaxDepth: 0,
    profiles,
    toolPolicies: Object.fromEntries(toolPolicies.map(({ id, deny }) => [id, { deny }])),
  };
}
