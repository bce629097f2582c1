import { readFileSync, writeFileSync } from 'node:fs';
import type { Decision } from '../../guard/events.js';
import { joinedSession } from '../../guard/session/membership.js';
import { awaitsCall, type Session, submit } from '../../guard/session/session.js';
import { parseJson } from '../../json.js';
import { fieldsOf, textOf } from '../../json-fields.js';
import { InputError } from '../../problems.js';
import { decodeText } from '../../storage/text.js';
import { findWorkspace } from '../../storage/workspace.js';
import { agentName } from '../agents.js';
import { hostFiles, hostIds, hostNamed } from '../registry.js';
import type { HookInput, HookOutput } from './protocol.js';
import { eventsOf, outputOf } from './translate.js';

/** Both hosts stop the action on this code, and show stderr. */
const BLOCKING_EXIT = 2;
/** Written by its descriptor, as `process.stdout` first loads the stream and network modules. */
const STDOUT = 1;
const STDIN = { file: 'stdin' };
const NEEDED_FIELDS: Record<string, string[]> = { UserPromptSubmit: ['prompt'], PreToolUse: ['tool_name'] };

export interface HookOptions {
  watch?: boolean;
  root?: string;
}

function readInput(): HookInput {
  const input = fieldsOf(parseJson(decodeText(readFileSync(0), STDIN), STDIN));
  if (textOf(input.hook_event_name)) return input as unknown as HookInput;
  throw new InputError({ ...STDIN, cause: 'not a hook event: it has no hook_event_name' });
}

async function answer(name: string, input: HookInput, { watch, root }: HookOptions): Promise<HookOutput> {
  const host = await hostNamed(name).hooks?.();
  if (!host) throw new InputError({ cause: `only ${hostIds('hooks').join(', ')} call a hook command` });
  const needed = ['session_id', ...(NEEDED_FIELDS[input.hook_event_name] ?? [])];
  const missing = needed.find((field) => typeof fieldsOf(input)[field] !== 'string');
  if (missing) throw new InputError({ ...STDIN, cause: `the event has no ${missing}` });
  // `cwd` follows the agent's `cd`; the task must not get lost when that leaves the project.
  const home = (host.projectVariable && process.env[host.projectVariable]) || input.cwd;
  const session: Session = {
    workspace: findWorkspace({ root, cwd: home }),
    host: name,
    hostFiles: hostFiles(),
    session: input.session_id,
    cwd: input.cwd,
    transcript: input.transcript_path ?? undefined,
    canAsk: host.canAsk(input),
    watch,
    howToRun: (gate, member, policy) =>
      gate === 'requirements'
        ? `First start the "${agentName(policy, member)}" agent with the request, and work to the requirements that it freezes.`
        : `For the ${gate}, start the "${agentName(policy, member)}" agent with the request and the files changed, once the change is complete.`,
  };
  const joined = joinedSession(session, process.env);
  let decision: Decision = {};
  for (const event of eventsOf(host, input)) {
    if (event.kind === 'ran' && !awaitsCall(joined, event.call)) continue;
    const ruling = await submit(joined, event);
    if (ruling.gear && 'tool_input' in input) {
      const updated = host.inGear?.(fieldsOf(input.tool_input), ruling.gear, ruling.setting.policy);
      return outputOf(input, ruling, updated);
    }
    decision = { ...decision, ...ruling };
    if (ruling.objection) break;
  }
  return outputOf(input, decision);
}

/** Answers the event on stdin. If the guard cannot run, a tool call is stopped; a prompt or a finish is not. */
export async function runHook(name: string, options: HookOptions): Promise<void> {
  let input: HookInput | undefined;
  let output: HookOutput = {};
  try {
    input = readInput();
    output = await answer(name, input, options);
  } catch (error) {
    const message = `Tiergate: the guard could not run: ${(error as Error).message}`;
    if (options.watch || (input && input.hook_event_name !== 'PreToolUse')) output = { systemMessage: message };
    else {
      process.stderr.write(`${message}\n`);
      process.exitCode = BLOCKING_EXIT;
    }
  }
  if (Object.keys(output).length > 0) writeFileSync(STDOUT, `${JSON.stringify(output)}\n`);
}
