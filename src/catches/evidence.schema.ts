import Type, { type Static } from 'typebox';
import { Closed, FormatVersion, TierName } from '../input/schema-parts.js';

const count = Type.Integer({ minimum: 0 });

const caught = Closed({
  run: Type.String(),
  /** Tells apart runs that share a name. */
  runStartedAt: Type.Number(),
  task: Type.String(),
  at: Type.Number({ minimum: 0, maximum: 8.64e15 }),
  tier: TierName,
  /** False when the gate let the work through with its findings. */
  sentBack: Type.Boolean(),
  findings: Closed({ low: count, medium: count, high: count, blocker: count }),
});

const gate = Type.Optional(
  Closed({
    /** The tiers that had the gate while it had catches. It may not leave them. */
    tiers: Type.Array(TierName),
    catches: Type.Array(caught),
  }),
);

export const Evidence = Closed({
  version: FormatVersion,
  gates: Closed({ requirements: gate, verification: gate, review: gate }),
});
export type Evidence = Static<typeof Evidence>;
export type Catch = Static<typeof caught>;
