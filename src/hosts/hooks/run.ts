import { readFileSync, writeFileSync } from 'node:fs';
import { parseJson } from '../../json.js';
import { type Fields, fieldsOf } from '../../json-fields.js';
import { InputError } from '../../problems.js';
import { decodeText } from '../../storage/text.js';
import type { Host } from '../host.js';
import type { GuardMode } from '../project-list.js';
import { HOSTS, hostIds, hostNamed } from '../registry.js';
import { decide } from './decide.js';
import { type HookOptions, modeOf } from './mode.js';
import { isOwnToAnswer } from './once.js';
import type { HookHost, HookInput, HookOutput } from './protocol.js';
import { mayPrecedeCall, readEvent, STDIN } from './read.js';
import { sessionOf } from './session.js';

/** Every host stops the action on this code. */
const BLOCKING_EXIT = 2;
/** Written by its descriptor, as `process.stdout` first loads the stream and network modules. */
const STDOUT = 1;

export interface HookAnswer {
  stdout?: string;
  /** Present when the guard could not run, and the call must be stopped. */
  stderr?: string;
}

/** A host may load the hooks that were installed for another, and send them events of its own. */
function senderOf(named: Host, sent: Fields): Host {
  return HOSTS.find(({ borrows }) => borrows?.from === named.id && borrows.isOwnEvent(sent)) ?? named;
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
