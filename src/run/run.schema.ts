import Type, { type Static } from 'typebox';
import { Text } from '../input/schema-parts.js';

const name = Type.Union([Type.String(), Type.Number()]);

export const TaskRow = Type.Object({
  text: Type.String({ pattern: '\\S', maxLength: 100_000 }),
  id: Type.Optional(name),
  check: Type.Optional(Text()),
  domain: Type.Optional(Text()),
  group: Type.Optional(name),
  meta: Type.Optional(Type.Record(Type.String(), Type.Unknown())),
});
export type TaskRow = Static<typeof TaskRow>;
