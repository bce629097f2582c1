import Type, { type Static } from 'typebox';
import { presetName } from '../hosts/settings.schema.js';
import { Closed, FormatVersion, GearName, Text } from '../input/schema-parts.js';

const usd = (description?: string): Type.TNumber => Type.Number({ minimum: 0, description });
const name = Type.Union([Type.String(), Type.Number()]);
const byAction = <Value extends Type.TSchema>(value: Value): Type.TRecord<'^.*$', Value> =>
  Type.Record(Type.String(), value);

const failureFields = {
  id: Type.Optional(name),
  group: Type.Optional(name),
  problem: Type.Optional(Type.String()),
  prompt: Type.Optional(Type.String()),
  verdict: Type.Optional(Type.String()),
  stderr: Type.Optional(Type.String()),
  meta: Type.Optional(Type.Record(Type.String(), Type.Unknown())),
  scores: Type.Optional(byAction(Type.Number({ minimum: 0, maximum: 1 }))),
};

export const FailureRow = Type.Object(failureFields);
export type FailureRow = Static<typeof FailureRow>;

export const OutcomeRow = Type.Object({
  ...failureFields,
  outcomes: Type.Optional(byAction(Type.Object({ solved: Type.Boolean(), cost: usd() }))),
  label: Type.Optional(Text('The cheapest action that succeeded, or "none".')),
  costs: Type.Optional(byAction(usd())),
});
export type OutcomeRow = Static<typeof OutcomeRow>;

const command = Type.Array(Type.String(), {
  minItems: 1,
  description: 'A program and its arguments; no shell reads them.',
});
const seconds = (fallback: number): Type.TNumber =>
  Type.Number({ exclusiveMinimum: 0, maximum: 86_400, default: fallback });

const action = Closed({
  cost: usd('USD an attempt, charged when the agent reports no cost.'),
  gear: Type.Optional(GearName),
  start: Type.Optional(Type.Enum(['attempt', 'clean'])),
  prompt: Type.Optional(Text('What the agent is told, with the error, after the task.')),
  model: Type.Optional(Text()),
  command: Type.Optional(command),
});

export const RecoveryFile = Closed({
  version: FormatVersion,
  agent: Type.Optional(presetName),
  command: Type.Optional(command),
  check: Type.Optional(Text('The shell command that says whether a task is done.')),
  setup: Type.Optional(Text('The shell command that makes a fresh worktree ready.')),
  copy: Type.Optional(Type.Array(Text(), { description: 'The ignored files and folders that a worktree needs.' })),
  budget: Type.Optional(usd('The mean cost of recovering one failure.')),
  cap: Type.Optional(usd("The most that one task's recovery may cost.")),
  timeouts: Closed({ agent: seconds(1800), check: seconds(600), setup: seconds(600) }, { default: {} }),
  costs: Closed(
    { fast: Type.Optional(usd()), slow: Type.Optional(usd()) },
    { default: {}, description: 'USD an attempt.' },
  ),
  actions: Type.Record(Type.String(), action, { default: {} }),
});
export type RecoveryFile = Static<typeof RecoveryFile>;
