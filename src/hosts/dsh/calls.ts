import { type Report, toReport, VERDICTS } from '../../gates/report.js';
import type { GuardEvent, TeamEvent } from '../../guard/events.js';
import { gateOfTask } from '../../guard/work-names.js';
import { type Fields, objectsOf, textOf } from '../../json-fields.js';
import { SEVERITIES } from '../../tiers.js';
import { patchEvent } from '../apply-patch.js';
import { eventsOfMcpTool } from '../foreign-tools.js';
import { fileEvent, shellEvent } from '../hooks/tools.js';

function gateRounds(call: string, tasks: Fields[]): GuardEvent | undefined {
  const members = tasks.flatMap((task) => gateOfTask(task) ?? []).map((work) => ({ work, queued: true }));
  return members.length > 0 ? { kind: 'spawn', call, members } : undefined;
}

export const SUBAGENT_TOOLS = ['subagent', 'subagent_fork', 'spawn_teammate'];

export function eventOfCall(
  tool: string,
  call: string,
  args: Fields,
  offered: TeamEvent['offered'],
): GuardEvent | undefined {
  if (SUBAGENT_TOOLS.includes(tool))
    return { kind: 'spawn', call, members: [{ name: textOf(args.name), title: textOf(args.description) }] };
  switch (tool) {
    case 'write':
    case 'edit':
    case 'str_replace_editor':
      return args.command === 'view' ? undefined : fileEvent(args, call);
    case 'apply_patch':
      return patchEvent(Object.values(args).join('\n'), call);
    case 'bash':
    case 'pwsh':
      return shellEvent(args.command, call);
    case 'terminal_send':
      return textOf(args.text) ? shellEvent(args.text, call) : undefined;
    case 'send_message':
    case 'followup_task': {
      // With a `target`, send_message is the note between teammates, which wakes nobody.
      const name = textOf(tool === 'send_message' ? args.subagent_id : args.target);
      return name && name !== 'lead' ? { kind: 'resume', call, name } : undefined;
    }
    case 'workflow':
    case 'ralph':
      return { kind: 'swarm', call };
    case 'agent_teams_create':
      return { kind: 'team', call, profile: textOf(args.profile), offered };
    case 'agent_teams_add_member':
      return { kind: 'spawn', call, members: [{ name: textOf(args.name), role: textOf(args.role), idle: true }] };
    case 'agent_teams_create_task':
      return gateRounds(call, [args]);
    case 'agent_teams_edit_plan':
      return gateRounds(
        call,
        objectsOf(args.operations).filter(({ action }) => action === 'add_task'),
      );
    default:
      return eventsOfMcpTool(tool, args, call)[0];
  }
}

/** The verdict and open findings in the arguments of `agent_teams_update_task`. */
export function reportOfUpdate({ verdict, status, findings }: Fields): Report {
  const open = objectsOf(findings).flatMap(({ severity, resolved, file, problem }) => {
    const level = SEVERITIES.find((each) => each === severity);
    return level && !resolved ? [{ severity: level, text: [file, problem].filter(textOf).join(': ') }] : [];
  });
  // A verification has no verdict of its own: it completes or fails.
  return toReport(
    VERDICTS.find((each) => each === verdict) ?? (status === 'completed' ? 'pass' : 'needs_revision'),
    open,
  );
}
