import Type, { type Static } from 'typebox';
import { GearName, Text, TierName } from '../input/schema-parts.js';
import { GATES, ROUND_FIELDS, recordOf } from '../tiers.js';

const texts = Type.Optional(Type.Array(Type.String(), { maxItems: 10_000 }));

/** What `plan --json` prints, or as much of it as another planner gives. Other keys are ignored. */
export const PlanFile = Type.Object({
  text: Type.Optional(Text('The task. It is graded, and the plan may not claim a lower tier.')),
  paths: texts,
  commands: texts,
  tier: Type.Optional(TierName),
  domain: Type.Optional(Text()),
  members: Type.Array(Type.Object({ name: Text(), gear: Type.Optional(GearName) }), { default: [], maxItems: 1000 }),
  tasks: Type.Array(
    Type.Object({
      id: Type.Optional(Text()),
      kind: Type.Optional(Type.Enum(['work', 'research', 'implementation', 'repair', 'integration', ...GATES])),
      subject: Type.Optional(Type.String()),
      assignee: Type.Optional(Text()),
      dependencies: Type.Array(Text(), { default: [] }),
    }),
    { maxItems: 1000 },
  ),
  reviewPolicy: Type.Optional(Type.Object(recordOf(ROUND_FIELDS, () => Type.Optional(Type.Integer({ minimum: 1 }))))),
});
export type PlanFile = Static<typeof PlanFile>;
