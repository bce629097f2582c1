import type { GuardEvent } from '../../guard/events.js';
import type { Fields } from '../../json-fields.js';
import type { Policy } from '../../policy/policy.js';
import type { Gear } from '../../tiers.js';

// The part of the command-hook protocol that the guard uses. Claude Code defined it, and the other hosts follow it.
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
  /** Tiergate's own field: the host will not make the agent go on. */
  cannot_continue?: boolean;
}

export type HookInput = CommonInput &
  (
    | { hook_event_name: 'SessionStart'; source?: string }
    | { hook_event_name: 'UserPromptSubmit'; prompt: string; source?: string }
    | ({ hook_event_name: 'PreToolUse' } & ToolFields)
    | ({ hook_event_name: 'PostToolUse'; tool_response: unknown } & ToolFields)
    | ({ hook_event_name: 'PostToolUseFailure'; error?: string } & ToolFields)
    | ({ hook_event_name: 'SubagentStop' } & StopFields)
    | ({ hook_event_name: 'Stop' } & StopFields)
  );

export type HookEventName = HookInput['hook_event_name'];

/** There is no `allow`: it would skip the user's own permission prompt. */
export interface ToolOutput {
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
  /** Puts one of its events in the terms of `HookInput`, where they differ. */
  read?(event: Fields): Fields;
  /** Puts an answer in its own terms, where they differ. */
  reply?(output: HookOutput, event: HookEventName): object;
  /** The folder in which the session began, if the host names it. */
  startFolder?(event: Fields): string | undefined;
  /** The host can ask, but in this mode a question may reach nobody. */
  unattended?(input: HookInput): boolean;
  /** Whether the host shows that a person typed this prompt, and not a script. */
  wasTyped?(input: HookInput): boolean;
  /** The session from which this one was forked, if the host tells. */
  parentOf?(input: HookInput): string | undefined;
  eventsOfTool(tool: string, input: Fields, call: string): GuardEvent[];
  /** What else an event tells, where the host sends no event of its own for it. */
  impliedBy?(input: HookInput): GuardEvent[];
  /** Why a call must not run, because the host would hide from the guard what follows. */
  refusal?(tool: string, input: Fields): string | undefined;
  /** The id of the member that a tool's response says it started. */
  startedBy?(response: unknown): string | undefined;
  /** It runs an agent's spawns one at a time, and sends no event for one that it refuses. */
  hidesFailedSpawns?: boolean;
  /** A spawn's arguments with the model of `gear`, if the host lets a hook set it without approving the call. */
  inGear?(input: Fields, gear: Gear, policy: Policy): Fields | undefined;
}
