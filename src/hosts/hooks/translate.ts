import { aside } from '../../aside.js';
import { parseReport } from '../../gates/report.js';
import type { GuardDecision, GuardEvent, PromptEvent } from '../../guard/events.js';
import { isMachineTurn } from '../../guard/wording.js';
import { type Fields, fieldsOf } from '../../json-fields.js';
import type { HookHost, HookInput, HookOutput, ToolOutput } from './protocol.js';

function authorOf(text: string, source: string | undefined): PromptEvent['from'] {
  if (source?.endsWith('_wakeup')) return 'schedule';
  return ['user', 'sdk'].includes(source ?? (isMachineTurn(text) ? 'system' : 'user')) ? 'person' : 'machine';
}

/** The guard's events for a host's. */
export function eventsOf(host: HookHost, input: HookInput): GuardEvent[] {
  const by = input.agent_id ? { id: input.agent_id, role: input.agent_type } : undefined;
  switch (input.hook_event_name) {
    case 'SessionStart': {
      const parent = host.parentOf?.(input);
      const continued = parent !== undefined || /^(?:resume|fork|branch)$/.test(input.source ?? '');
      return by ? [] : [{ kind: 'recap', continued, cleared: input.source === 'clear', parent }];
    }
    case 'UserPromptSubmit': {
      const { prompt: text, source, permission_mode: mode } = input;
      if (by) return [];
      const from = authorOf(text, source);
      const typed = from === 'person' && host.wasTyped?.(input);
      return [{ kind: 'prompt', text, from, typed, planning: mode === 'plan' }];
    }
    case 'PreToolUse':
      return host
        .eventsOfTool(input.tool_name, fieldsOf(input.tool_input), input.tool_use_id)
        .map((event) => ({ by, ...event }) as GuardEvent);
    case 'PostToolUse':
      return [{ kind: 'ran', call: input.tool_use_id, started: host.startedBy?.(input.tool_response) }];
    case 'PostToolUseFailure':
      // A command that has an exit code did run, so the person had allowed it.
      return [{ kind: 'ran', call: input.tool_use_id, failed: !/^Exit code \d/.test(input.error ?? '') }];
    case 'SubagentStop': {
      const report = parseReport(input.last_assistant_message ?? '');
      return by ? [{ kind: 'report', by, report, returnable: !input.stop_hook_active && !input.cannot_continue }] : [];
    }
    case 'Stop': {
      const running = input.background_tasks?.map(({ type }) => type);
      const membersAtWork = running?.includes('subagent');
      // A teammate is listed while it idles too, so it proves neither.
      const membersGone = running && !membersAtWork && !running.some((type) => type.includes('teammate'));
      const lastMessage = input.last_assistant_message ?? undefined;
      return [{ kind: 'finish', lastMessage, membersAtWork, membersGone, final: input.cannot_continue }];
    }
  }
}

function specificOutput(
  { hook_event_name: hookEventName }: HookInput,
  { objection, briefing }: GuardDecision,
  updatedInput?: Fields,
): HookOutput {
  if (hookEventName === 'Stop' || hookEventName === 'SubagentStop') {
    // The host hands this to the model as a user turn.
    return objection ? { decision: 'block', reason: aside(objection.reason) } : {};
  }
  if (hookEventName === 'PreToolUse' && objection) {
    return {
      hookSpecificOutput: {
        hookEventName,
        permissionDecision: objection.answer,
        permissionDecisionReason: objection.reason,
      },
    };
  }
  if (hookEventName === 'PreToolUse' && updatedInput) return { hookSpecificOutput: { hookEventName, updatedInput } };
  if (!briefing || hookEventName === 'PostToolUseFailure') return {};
  return { hookSpecificOutput: { hookEventName, additionalContext: briefing } };
}

export function outputOf(input: HookInput, decision: GuardDecision, updatedInput?: Fields): HookOutput {
  return {
    ...(decision.notice && { systemMessage: decision.notice }),
    ...specificOutput(input, decision, updatedInput),
  };
}

/** The part of an answer that is about a tool call or the agent's context. */
export function toolOutputOf({ hookSpecificOutput }: HookOutput): Partial<ToolOutput> {
  return (hookSpecificOutput ?? {}) as Partial<ToolOutput>;
}
