import Type, { type Static } from 'typebox';
import { VERDICTS } from '../gates/report.js';
import { SEVERITIES } from '../tiers.js';

// What the audit reads of an AgentTeams `team.json`. Records carry no version, so unknown keys are welcome.

const text = Type.Optional(Type.String());
const time = Type.Optional(Type.Number({ minimum: 0, maximum: 8.64e15 }));
const names = Type.Array(Type.String(), { default: [] });

const finding = Type.Object({
  id: text,
  severity: Type.Enum(SEVERITIES),
  problem: text,
  file: text,
  resolved: Type.Optional(Type.Boolean()),
});

const task = Type.Object({
  id: Type.String(),
  subject: Type.String({ default: '' }),
  status: Type.String({ default: 'pending' }),
  kind: Type.String({ default: 'work' }),
  dependencies: names,
  assignee: text,
  profileSeedId: text,
  round: Type.Integer({ default: 1 }),
  verdict: Type.Optional(Type.Enum(VERDICTS)),
  findings: Type.Array(finding, { default: [] }),
  reviewedTaskId: text,
  sourceTaskId: text,
  createdAt: time,
  updatedAt: time,
});

export const Team = Type.Object({
  id: text,
  name: text,
  description: text,
  captainSessionId: text,
  createdAt: time,
  profile: Type.Optional(Type.Object({ name: text })),
  members: Type.Array(Type.Object({ name: text, role: text }), { default: [] }),
  tasks: Type.Array(task),
});
export type Team = Static<typeof Team>;
export type TeamTask = Static<typeof task>;
export type TeamFinding = Static<typeof finding>;
