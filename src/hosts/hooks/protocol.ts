import type { GuardEvent } from '../../guard/events.js';
import type { Fields } from '../../json-fields.js';
import type { Policy } from '../../policy/policy.js';
import type { Gear } from '../../tiers.js';

// The part of the command-hook protocol that the guard uses. Claude Code defined it and Codex follows it.
// test/hosts/claude-code-types/check.sh holds these types against Claude Code's published ones.

interface CommonInput {
  session_id: string;
  transcript_path?: string | null;
  cwd: string;
  permission_mode?: string;
  /** Present inside a subagent only. */
  agent_id?: string;
  agent_type?: string;
}

interface ToolFields {
  tool_name: string;
  tool_input: unknown;
  tool_use_id: string;
}

interface StopFields {
  stop_hook_active: boolean;
  last_assistant_message?: string | null;
  background_tasks?: { type: string }[];
}

export type HookInput = CommonInput &
  (
    | { hook_event_name: 'SessionStart' }
    | { hook_event_name: 'UserPromptSubmit'; prompt: string; source?: string }
    | ({ hook_event_name: 'PreToolUse' } & ToolFields)
    | ({ hook_event_name: 'PostToolUse'; tool_response: unknown } & ToolFields)
    | ({ hook_event_name: 'PostToolUseFailure'; error?: string } & ToolFields)
    | ({ hook_event_name: 'SubagentStop' } & StopFields)
    | ({ hook_event_name: 'Stop' } & StopFields)
  );

export type HookEventName = HookInput['hook_event_name'];

/** There is no `allow`: it would skip the user's own permission prompt. */
interface ToolOutput {
  hookEventName: 'PreToolUse';
  permissionDecision?: 'deny' | 'ask';
  permissionDecisionReason?: string;
  updatedInput?: Fields;
  additionalContext?: string;
}

export interface HookOutput {
  systemMessage?: string;
  decision?: 'block';
  reason?: string;
  hookSpecificOutput?:
    | ToolOutput
    | { hookEventName: 'SessionStart' | 'UserPromptSubmit' | 'PostToolUse'; additionalContext: string };
}

/** What sets one host of this protocol apart. */
export interface HookHost {
  /** The tools to be called for, as the host's matcher. */
  matcher: string;
  events: HookEventName[];
  /** The environment variable in which the host names the project's folder. */
  projectVariable?: string;
  canAsk(input: HookInput): boolean;
  eventsOfTool(tool: string, input: Fields, call: string): GuardEvent[];
  /** The id of the member that a tool's response says it started. */
  startedBy(response: unknown): string | undefined;
  /** A spawn's arguments with the model of `gear`, if the host lets a hook set it without approving the call. */
  inGear?(input: Fields, gear: Gear, policy: Policy): Fields | undefined;
}
