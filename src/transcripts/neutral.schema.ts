import Type, { type Static } from 'typebox';
import { FormatVersion, TierName } from '../input/schema-parts.js';

const count = Type.Number({ minimum: 0, default: 0 });
const text = Type.Optional(Type.String());
const lines = Type.Optional(Type.Number({ minimum: 0 }));

const call = Type.Object({
  tool: Type.String(),
  path: text,
  added: lines,
  removed: lines,
  command: text,
  cwd: text,
  name: text,
  title: text,
  id: text,
  by: text,
});

const turn = Type.Object({
  prompt: Type.String(),
  reply: text,
  tier: Type.Optional(TierName),
  minute: count,
  mode: text,
  interrupted: Type.Optional(Type.Boolean()),
  calls: Type.Array(call, { default: [] }),
  usage: Type.Optional(Type.Object({ model: text, input: count, output: count, cacheRead: count, cacheWrite: count })),
  context: count,
});

export const NeutralSession = Type.Object({
  version: FormatVersion,
  id: text,
  source: text,
  host: Type.String({ default: 'other' }),
  startedAt: text,
  turns: Type.Array(turn),
});
export type NeutralSession = Static<typeof NeutralSession>;
