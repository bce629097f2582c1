import { readFileSync, writeFileSync } from 'node:fs';
import type { Decision, GuardEvent } from '../../guard/events.js';
import { awaitsCall, type Session, submit } from '../../guard/session/session.js';
import { readSession } from '../../guard/session/store.js';
import { parseJson } from '../../json.js';
import { type Fields, fieldsOf } from '../../json-fields.js';
import { InputError } from '../../problems.js';
import { decodeText } from '../../storage/text.js';
import type { Host } from '../host.js';
import type { GuardMode } from '../project-list.js';
import { HOSTS, hostIds, hostNamed } from '../registry.js';
import { claimsEvent } from './claim.js';
import { type HookOptions, hasOwnHooks, installedModes, modeOf } from './mode.js';
import type { HookHost, HookInput, HookOutput } from './protocol.js';
import { mayPrecedeCall, readEvent, requireReadable, STDIN, UNNAMED } from './read.js';
import { sessionOf } from './session.js';
import { eventsOf, outputOf } from './translate.js';

/** Every host stops the action on this code. */
const BLOCKING_EXIT = 2;
/** Written by its descriptor, as `process.stdout` first loads the stream and network modules. */
const STDOUT = 1;

export interface HookAnswer {
  stdout?: string;
  /** Present when the guard could not run, and the call must be stopped. */
  stderr?: string;
}

/** The spawns that the host refused without a word. One that it accepted was reported before the next event. */
function refusedSpawns(session: Session, event: GuardEvent): GuardEvent[] {
  if (!['spawn', 'resume', 'write', 'finish'].includes(event.kind) || ('by' in event && event.by)) return [];
  const members = readSession(session.workspace.localDir, session)?.task.members ?? [];
  return members
    .filter(({ call, launched, identified }) => !launched && !identified && !('call' in event && event.call === call))
    .map(({ call }) => ({ kind: 'ran', call, failed: true }));
}

/** Two spawns with the same arguments are two members, although the host gives their calls no ids. */
function distinct(event: GuardEvent): GuardEvent {
  return event.kind === 'spawn' && event.call.startsWith(UNNAMED)
    ? { ...event, call: `${event.call}-${Math.random()}` }
    : event;
}

async function decide(hooks: HookHost, session: Session, input: HookInput): Promise<HookOutput> {
  const toolInput = fieldsOf('tool_input' in input && input.tool_input);
  const refusal = input.hook_event_name === 'PreToolUse' && hooks.refusal?.(input.tool_name, toolInput);
  if (refusal && !session.watch)
    return outputOf(input, { objection: { answer: 'deny', reason: `Tiergate: ${refusal}` } });
  let decision: Decision = {};
  for (const event of [...eventsOf(hooks, input), ...(hooks.impliedBy?.(input) ?? [])]) {
    requireReadable(event);
    if (event.kind === 'ran' && !awaitsCall(session, event)) continue;
    if (hooks.hidesFailedSpawns) for (const failure of refusedSpawns(session, event)) await submit(session, failure);
    const ruling = await submit(session, distinct(event));
    if (ruling.gear) return outputOf(input, ruling, hooks.inGear?.(toolInput, ruling.gear, ruling.setting.policy));
    decision = { ...decision, ...ruling };
    if (ruling.objection) break;
  }
  return outputOf(input, decision);
}

/** A host may load the hooks that were installed for another, and send them events of its own. */
function senderOf(named: Host, sent: Fields): Host {
  return HOSTS.find(({ borrows }) => borrows?.from === named.id && borrows.isOwnEvent(sent)) ?? named;
}

/**
 * A host runs every hook that it finds, and each event must count once. Its own hooks come before borrowed ones, and
 * those that enforce before those that watch.
 */
function isOwnToAnswer(
  named: Host,
  sender: Host,
  { workspace, watch }: Session,
  sent: Fields,
  options: HookOptions,
): boolean {
  if (sender !== named && hasOwnHooks(sender, workspace.project)) return false;
  const modes = installedModes(named, workspace.project);
  if (modes.length < 2) return true;
  if (watch && modes.includes('enforce')) return false;
  return claimsEvent(workspace.localDir, sent, JSON.stringify([process.argv, options]));
}

/** Answers one event. If the guard cannot run, a tool call is stopped; a prompt or a finish goes on, with a message. */
export async function answerHook(id: string, bytes: Uint8Array, options: HookOptions): Promise<HookAnswer> {
  let sent: Fields = {};
  let hooks: HookHost | undefined;
  let input: HookInput | undefined;
  let mode: GuardMode | undefined = options.watch ? 'watch' : 'enforce';
  let output: HookOutput = {};
  try {
    const named = hostNamed(id);
    // An event that cannot be read must not stop a project that is not guarded.
    mode = modeOf(named, process.cwd(), options);
    sent = fieldsOf(parseJson(decodeText(bytes, STDIN), STDIN));
    const host = senderOf(named, sent);
    hooks = await host.hooks?.();
    if (!hooks) throw new InputError({ cause: `only ${hostIds('hooks').join(', ')} call a hook command` });
    input = readEvent(hooks, sent);
    const session = sessionOf(host, hooks, input, options.root);
    mode = modeOf(named, session.workspace.project, options) ?? mode;
    session.watch = mode === 'watch';
    if (mode && isOwnToAnswer(named, host, session, sent, options)) output = await decide(hooks, session, input);
  } catch (error) {
    const message = `Tiergate: the guard could not run: ${(error as Error).message}`;
    if (mode === 'enforce' && mayPrecedeCall(sent)) return { stderr: `${message}\n` };
    if (mode) output = { systemMessage: message };
  }
  const reply = hooks?.reply?.(output, input?.hook_event_name ?? 'PreToolUse');
  return { stdout: reply || Object.keys(output).length > 0 ? `${JSON.stringify(reply ?? output)}\n` : undefined };
}

export async function runHook(id: string, options: HookOptions): Promise<void> {
  const { stdout, stderr } = await answerHook(id, readFileSync(0), options);
  if (stdout) writeFileSync(STDOUT, stdout);
  if (!stderr) return;
  process.stderr.write(stderr);
  process.exitCode = BLOCKING_EXIT;
}
