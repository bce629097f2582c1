import type { GuardDecision, GuardEvent } from '../../guard/events.js';
import { awaitsCall, type Session, submit } from '../../guard/session/session.js';
import { readSession } from '../../guard/session/store.js';
import { fieldsOf } from '../../json-fields.js';
import type { HookHost, HookInput, HookOutput } from './protocol.js';
import { UNNAMED } from './read.js';
import { requireReadable } from './tools.js';
import { eventsOf, outputOf } from './translate.js';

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

/** Puts what one event of a host holds to the guard. */
export async function decide(hooks: HookHost, session: Session, input: HookInput): Promise<HookOutput> {
  const toolInput = fieldsOf('tool_input' in input && input.tool_input);
  const refusal = input.hook_event_name === 'PreToolUse' && hooks.refusal?.(input.tool_name, toolInput);
  if (refusal && !session.watch)
    return outputOf(input, { objection: { answer: 'deny', reason: `Tiergate: ${refusal}` } });
  let decision: GuardDecision = {};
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
