import { tokensOf } from '../routing/spend.js';
import { firstWhere } from '../statistics.js';
import { largestOfEach, type Recorder, type TimedCall } from './recorder.js';
import type { RecordedTurn } from './recording.js';

interface Turn extends RecordedTurn {
  calls: TimedCall[];
}

/** A subagent's file does not name the call that started it. That is the one with its brief, else the next in order. */
function tieToSpawn(spawns: TimedCall[], { header, prompts: [first], calls }: Recorder): void {
  if (spawns.some(({ started }) => started === header?.id)) return;
  const free = spawns.filter(({ started, at }) => !started && at <= (first ?? calls[0] ?? { at }).at);
  const spawn = free.find(({ brief }) => brief === first?.prompt) ?? free[0];
  if (spawn) spawn.started = header?.id;
}

/** The turns of a session, with the work of its subagents. What came before the first prompt counts towards it. */
export function assembleTurns(lead: Recorder, members: readonly Recorder[]): RecordedTurn[] {
  const worked = lead.calls.length + lead.modelCalls.length > 0;
  const prompts =
    lead.prompts.length === 0 && worked ? [{ prompt: '', at: lead.modelCalls[0]?.at ?? 0 }] : lead.prompts;
  const turns = prompts.map((prompt): Turn => ({ ...prompt, calls: [], modelCalls: [], context: 0 }));
  const spawns = lead.calls.filter(({ events }) => events[0]?.kind === 'spawn');
  const startOf = ({ prompts: [first] }: Recorder): number => first?.at ?? 0;
  for (const member of members.toSorted((a, b) => startOf(a) - startOf(b))) tieToSpawn(spawns, member);

  const ofMembers = <Item extends { at: number }>(itemsOf: (member: Recorder) => Item[]): Item[] =>
    members.flatMap((member) =>
      itemsOf(member).map((item) => ({
        ...item,
        by: member.header?.id,
        turn: firstWhere(turns, ({ at }) => at > item.at) - 1,
      })),
    );
  // A subagent may be recorded both in its own file and in the lead's, or begin with a copy of the lead's history.
  const seen = new Set<string>();
  for (const call of [...lead.calls, ...ofMembers(({ calls }) => calls)]) {
    if (!seen.has(call.id)) turns[Math.max(call.turn, 0)]?.calls.push(call);
    seen.add(call.id);
  }
  for (const call of largestOfEach([...ofMembers(({ modelCalls }) => modelCalls), ...lead.modelCalls])) {
    // Some hosts name no model for a subagent.
    turns[Math.max(call.turn, 0)]?.modelCalls.push(
      call.model ? call : { ...call, model: lead.modelCalls[0]?.model ?? '' },
    );
  }
  for (const turn of turns) {
    if (members.length > 0) turn.calls.sort((a, b) => a.at - b.at);
    const first = turn.modelCalls.find(({ by }) => !by)?.usage;
    turn.context = first ? tokensOf(first) - first.output : 0;
  }
  return turns;
}
