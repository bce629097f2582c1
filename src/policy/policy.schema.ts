import Type, { type Static } from 'typebox';
import { actionRule } from '../actions/actions.schema.js';
import { GradingSettings } from '../grading/grading.schema.js';
import { hostTargets } from '../hosts/settings.schema.js';
import { Closed, FormatVersion, GearName, Id, Ids, ListEntry, Text, TierName } from '../input/schema-parts.js';
import { GATES, MOST_ROUNDS } from '../tiers.js';

export { Id };

const identity = {
  id: Type.Optional(Id),
  description: Text('One line that says what this is for.'),
};
const workKind = Type.Enum(['research', 'work', ...GATES]);

const rounds = (description: string): Type.TInteger => Type.Integer({ minimum: 1, maximum: MOST_ROUNDS, description });
const roundFields = {
  requirementsMinRounds: rounds('The fewest rounds of the requirements gate.'),
  requirementsMaxRounds: rounds('The most rounds of the requirements gate.'),
  codeMaxRounds: rounds('The most rounds of review, and of verification.'),
  maxRepairAttempts: rounds('The most repairs of one set of findings.'),
};
const reviewPolicy = Closed(roundFields);

const budget = Closed(
  {
    tokens: Type.Optional(Type.Integer({ minimum: 1, description: 'A token read from the cache counts as a tenth.' })),
    usd: Type.Optional(Type.Number({ exclusiveMinimum: 0 })),
  },
  { minProperties: 1, description: 'What a task may spend, with all its members, before a person is asked.' },
);

const level = Closed({
  work: Text('The kind of work that belongs in this tier.'),
  gates: Type.Array(Type.Enum(GATES), { uniqueItems: true, default: [] }),
  cap: reviewPolicy,
  floor: Type.Optional(reviewPolicy),
  gear: GearName,
  gateGear: Type.Optional(GearName),
  confirm: Type.Boolean({ default: false, description: 'Whether a person confirms the task before it starts.' }),
  maxTeam: Type.Integer({ minimum: 1, maximum: 64, description: 'The most members, not counting the lead.' }),
  budget: Type.Optional(budget),
  deliverables: Type.Array(Text(), { minItems: 1 }),
});

export const LevelsFile = Closed({
  version: FormatVersion,
  defaultDomain: Type.String({ ...Id, default: 'general' }),
  tiers: Closed({ T0: level, T1: level, T2: level, T3: level }),
  grading: GradingSettings,
  targets: hostTargets,
});
export type LevelsFile = Static<typeof LevelsFile>;
export type Level = Static<typeof level>;

const baselineRecord = Closed({
  domain: Id,
  from: Type.Optional(reviewPolicy),
  to: reviewPolicy,
  reason: Text('Why the domain was adopted, or why it needs more rounds.'),
});

export const BaselineFile = Closed({
  version: FormatVersion,
  domains: Type.Record(Type.String(), reviewPolicy, { default: {} }),
  history: Type.Array(baselineRecord, { default: [] }),
});
export type BaselineFile = Static<typeof BaselineFile>;
export type BaselineRecord = Static<typeof baselineRecord>;

export const DomainFile = Closed({
  ...identity,
  tier: TierName,
  strategy: Id,
  roles: Ids('The roles that the domain may staff. Each step takes the first role of its kind.'),
  match: Type.Optional(
    Closed({
      paths: Type.Optional(
        Type.Array(ListEntry, { description: 'Files that put a task here, such as "src/billing/".' }),
      ),
      words: Type.Optional(Type.Array(ListEntry, { description: 'Words that put a task here, such as "refund".' })),
    }),
  ),
  guidance: Type.Optional(Text('Rules of this domain that the lead agent is given at every tier.')),
  reviewPolicy: Type.Optional(Type.Partial(reviewPolicy, { additionalProperties: false })),
});
export type DomainFile = Static<typeof DomainFile>;

export const RoleFile = Closed({
  ...identity,
  kind: workKind,
  suites: Ids('What the role may do.'),
  gear: Type.Optional(GearName),
  prompt: Text("The member's standing instructions."),
});
export type RoleFile = Static<typeof RoleFile>;
export type WorkKind = RoleFile['kind'];

export const SuiteFile = Closed({
  ...identity,
  includes: Type.Optional(Ids('Suites whose capabilities this one has too.')),
  capabilities: Type.Array(Type.Enum(['read', 'write', 'shell', 'web']), { uniqueItems: true, default: [] }),
});
export type SuiteFile = Static<typeof SuiteFile>;
export type Capability = SuiteFile['capabilities'][number];

const step = Closed({
  id: Id,
  kind: workKind,
  subject: Text('What the step asks of its member.'),
  role: Type.Optional(Id),
  after: Type.Optional(Ids('The steps that this one waits for. Default: the step above it.')),
  tiers: Type.Optional(Type.Array(TierName, { minItems: 1, uniqueItems: true })),
});

export const StrategyFile = Closed({
  ...identity,
  steps: Type.Array(step, { minItems: 1, maxItems: 32 }),
});
export type StrategyFile = Static<typeof StrategyFile>;
export type Step = Static<typeof step>;

const gradingCase = Closed({
  text: Text('The task, as a person would write it.'),
  tier: TierName,
  paths: Type.Optional(Type.Array(Text())),
  commands: Type.Optional(Type.Array(Text())),
  why: Type.Optional(Text()),
});

const actionCase = Closed({
  call: Text('A command line, or the name of a tool.'),
  input: Type.Optional(Type.Record(Type.String(), Type.Unknown(), { description: "The tool's arguments." })),
  rule: actionRule,
  why: Type.Optional(Text()),
});
export type ActionCase = Static<typeof actionCase>;

export const CasesFile = Closed({
  kind: Type.Enum(['miss-regression', 'false-alarm', 'ordinary'], { default: 'ordinary' }),
  cases: Type.Array(gradingCase, { default: [] }),
  actions: Type.Array(actionCase, { default: [] }),
});
export type CasesFile = Static<typeof CasesFile>;
export type GradingCase = Static<typeof gradingCase>;
