import { validateNeutralSession } from '../generated/neutral.js';
import type { GuardEvent } from '../guard/events.js';
import { foldTyping, validated } from '../input/validate.js';
import type { Fields } from '../json-fields.js';
import type { Position } from '../problems.js';
import type { NeutralSession } from './neutral.schema.js';
import type { RecordedSession, RecordedTurn } from './recording.js';

const MINUTE_MS = 60_000;
const USUAL_PROMPT_TOKENS = 60_000;
/** What the format calls the project's folder. */
const PROJECT = '/project';

type NeutralTurn = NeutralSession['turns'][number];
type NeutralCall = NeutralTurn['calls'][number];

function eventsOf({ tool, path, command, name, title, added, removed }: NeutralCall, call: string): GuardEvent[] {
  if (tool === 'write' && path) return [{ kind: 'write', call, paths: [path], edits: [{ path, added, removed }] }];
  if (tool === 'command' && command) return [{ kind: 'command', call, command }];
  return tool === 'spawn' ? [{ kind: 'spawn', call, members: [{ role: name, title }] }] : [];
}

function turnOf(turn: NeutralTurn, id: string, startedAt: number): RecordedTurn {
  const { prompt, reply, interrupted, context } = turn;
  const at = startedAt + turn.minute * MINUTE_MS;
  const calls = turn.calls.map((call, index) => ({
    events: eventsOf(call, `${id}.${index + 1}`),
    cwd: call.cwd,
    by: call.by,
    started: call.id,
  }));
  const modelCalls = (turn.usage ? [turn.usage] : []).map(({ model = '', input, output, cacheRead, cacheWrite }) => ({
    id,
    at,
    model,
    usage: { input, output, cacheRead, cacheWrite },
    promptTokens: context || USUAL_PROMPT_TOKENS,
  }));
  return {
    prompt,
    reply,
    at,
    undated: startedAt === 0,
    planning: turn.mode === 'plan',
    interrupted,
    label: turn.tier,
    calls,
    modelCalls,
    context,
  };
}

/** One line of the format in which any agent's sessions can be given. */
export function neutralSession(
  row: unknown,
  position: Position,
  defaultId: string,
  onSkippedCall?: () => void,
): RecordedSession {
  const { id = defaultId, host, source, startedAt, turns } = validated(row, validateNeutralSession, () => position);
  for (const call of turns.flatMap(({ calls }) => calls)) {
    call.tool = foldTyping(call.tool);
    if (call.tool !== 'other' && eventsOf(call, '').length === 0) onSkippedCall?.();
  }
  const start = Date.parse(startedAt ?? '') || 0;
  return {
    id,
    host,
    source,
    project: PROJECT,
    turns: turns.map((turn, index) => turnOf(turn, `${id}/${index + 1}`, start)),
  };
}

export function isNeutralSession(row: Fields): boolean {
  return Array.isArray(row.turns);
}
