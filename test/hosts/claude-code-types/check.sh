#!/bin/sh
# Compiles the hook's types against Claude Code's published ones. The SDK is no dependency of this package, as it
# brings a large program for each platform: only its declarations are unpacked, and nothing in it is run.
set -eu
version=${1:-0.3.358}
repo=$(cd "$(dirname "$0")/../../.." && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
tar xzf "$(npm pack --silent "@anthropic-ai/claude-agent-sdk@$version")" package/sdk.d.ts package/sdk-tools.d.ts
cat > check.ts <<TYPES
import type { HookEventName, HookInput, HookOutput } from '$repo/src/hosts/hooks/protocol.js';
import type * as Sdk from './package/sdk.js';
import type * as Tools from './package/sdk-tools.js';

type Keys<Union> = Union extends unknown ? keyof Union : never;
type Sent = Extract<Sdk.HookInput, { hook_event_name: HookEventName }>;
type Fits<Given extends Wanted, Wanted> = [Given, Wanted];

export type Checks = [
  Fits<HookEventName, Sdk.HookEvent>,
  Fits<Sent, HookInput>,
  Fits<Exclude<Keys<HookInput>, 'cannot_continue'>, Keys<Sent>>,
  Fits<HookOutput, Sdk.SyncHookJSONOutput>,
  Fits<keyof HookOutput, keyof Sdk.SyncHookJSONOutput>,
  Fits<Keys<HookOutput['hookSpecificOutput']>, Keys<Sdk.SyncHookJSONOutput['hookSpecificOutput']>>,
  Fits<'bypassPermissions' | 'dontAsk', Sdk.PermissionMode>,
  Fits<'file_path', keyof Tools.FileEditInput & keyof Tools.FileWriteInput>,
  Fits<'old_string' | 'new_string' | 'replace_all', keyof Tools.FileEditInput>,
  Fits<'content', keyof Tools.FileWriteInput>,
  Fits<'notebook_path', keyof Tools.NotebookEditInput>,
  Fits<'command', keyof Tools.BashInput & keyof Tools.MonitorInput>,
  Fits<'subagent_type' | 'description' | 'name', keyof Tools.AgentInput>,
  Fits<'haiku' | 'sonnet' | 'opus' | 'fable', Tools.AgentInput['model']>,
  Fits<'agentId', Keys<Tools.AgentOutput>>,
];
TYPES
"$repo/node_modules/.bin/tsc" --noEmit --strict --skipLibCheck --module preserve --target es2023 \
  --typeRoots "$repo/node_modules/@types" --types node check.ts
echo "The hook's types fit those of the Claude Agent SDK $version."
