import Type, { type Static } from 'typebox';
import { Closed, ListEntry, Text, TierName } from '../input/schema-parts.js';
import { ACTION_RULES } from './rules.js';

const entries = (description: string): Type.TArray<Type.TString> => Type.Array(ListEntry, { description });
const list = (description: string): Type.TOptional<Type.TArray<Type.TString>> => Type.Optional(entries(description));
const flag = (description: string): Type.TOptional<Type.TBoolean> => Type.Optional(Type.Boolean({ description }));

export const actionRule = Type.Enum(ACTION_RULES);

export const actionEntry = Closed({
  rule: Type.Optional(actionRule),
  harm: Type.Optional(Text('What it does, to follow "This": "empties the search index".')),
  confirm: flag('Under the rule "ship": a person is asked once the gates have passed.'),
  review: flag('It acts on stored data or production, so under a T3 request the first one is reviewed.'),
  tier: Type.Optional(TierName),
  commands: list('Commands and tools, such as "terraform destroy" or "mcp__stripe__*".'),
  verbs: list('Words that name the action in any tool, such as "destroy".'),
  subjects: list('Words that name it unless a word such as "status" stands beside them, such as "migrate".'),
  pairs: Type.Optional(Type.Array(Closed({ verbs: entries('What is done.'), objects: entries('To what.') }))),
  objects: list('For "harmless": things to which anything may be done, such as "cache".'),
  programs: list('For "harmless": programs whose words and options name no action.'),
  paths: list('For "harmless", "delete-inside" and "change-machine": the files that they cover.'),
  branches: list('For "deploy" and "force-shared": the branches that they cover.'),
  remotes: list('For "deploy": the names or addresses of git remotes that deploy.'),
});
export type ActionEntry = Static<typeof actionEntry>;
