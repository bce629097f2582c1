import Type from 'typebox';
import { GATES, recordOf, SEVERITIES, TIERS } from '../tiers.js';

// What the audit computes with in a ledger entry. An entry that fails here would spoil the totals of all the others.

const amount = Type.Number({ minimum: 0 });
const usage = Type.Object({ input: amount, output: amount, cacheRead: amount, cacheWrite: amount });
const inTask = { task: Type.String(), tier: Type.Enum(TIERS) };

export const GuardFact = Type.Object({
  ...inTask,
  host: Type.String(),
  reason: Type.Optional(Type.String()),
  transcript: Type.Optional(Type.String()),
});

export const GuardRound = Type.Object({
  gate: Type.Enum(GATES),
  findings: Type.Object(recordOf(SEVERITIES, () => Type.Integer({ minimum: 0 }))),
  memberTranscript: Type.Optional(Type.String()),
});

export const RunCall = Type.Object({
  id: Type.String(),
  task: Type.String(),
  step: Type.String(),
  model: Type.String(),
  usage,
  usd: Type.Optional(amount),
});

export const GatewayCall = Type.Object({
  ...inTask,
  usage,
  usd: Type.Optional(amount),
  modelMs: amount,
  firstTokenMs: Type.Optional(amount),
  faults: Type.Optional(Type.Array(Type.Object({ model: Type.String() }))),
  skipped: Type.Optional(Type.Array(Type.Object({ model: Type.String() }))),
});
