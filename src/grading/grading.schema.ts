import Type, { type Static } from 'typebox';
import { actionEntry } from '../actions/actions.schema.js';
import { Closed, FormatVersion, Text, TierName } from '../input/schema-parts.js';

const lines = (builtIn: number, description: string): Type.TInteger =>
  Type.Integer({ minimum: 0, maximum: 100_000, default: builtIn, description });

export const GradingSettings = Closed({
  include: Type.Array(Text(), {
    default: ['builtin'],
    description:
      'The built-in vocabulary: "builtin" for all of it, a field such as "data", or a pack such as "data-zh".',
  }),
  negationWindow: Type.Integer({
    minimum: 0,
    maximum: 100,
    default: 6,
    description: 'The most characters (in English, words) between a negation and a keyword that it reaches.',
  }),
  demotionCap: Type.Integer({
    minimum: 0,
    maximum: 3,
    default: 1,
    description: 'How many tiers below its highest hit a changing task may end.',
  }),
  manyFiles: Type.Integer({
    minimum: 2,
    maximum: 64,
    default: 8,
    description: 'Writing this many source files makes a task at least T2.',
  }),
  smallLines: lines(10, 'A finished change of at most this many lines of code is small, and may settle a tier lower.'),
  mediumLines: lines(
    30,
    'Up to this size, code with no new function or class is small too. Past it, code with one is T2.',
  ),
  largeLines: lines(100, 'A finished change of more lines of code than this is at least T2.'),
  inertLines: lines(500, 'A finished change of at most this many lines of docs, comments, tests or styles is T1.'),
});
export type GradingSettings = Static<typeof GradingSettings>;

const entries = (description: string): Type.TArray<Type.TString> =>
  Type.Array(Type.String({ pattern: '\\S', maxLength: 2000 }), { description });
const list = (description: string): Type.TOptional<Type.TArray<Type.TString>> => Type.Optional(entries(description));

const pair = Closed({
  verbs: entries('What is done.'),
  objects: entries('What it is done to.'),
});

const tierRules = Type.Optional(
  Closed({
    acts: list('Work of this tier, such as "deploy".'),
    subjects: list('Things of this tier, such as "database". Beside light work they count one tier less.'),
    hints: list('Weak signs of this tier. Beside light work or a small fix they count one tier less.'),
    pairs: Type.Optional(Type.Array(pair, { description: 'A verb near an object is an act: "drop ... column".' })),
    levels: list('Words that ask for this tier outright, such as "treat as T3".'),
    paths: list('Files of this tier: a glob such as "db/**/*.sql", or a word of the name such as "billing".'),
    weakPaths: list('Files of this tier whose finished change needs a second sign to be T3.'),
    pinnedPaths: list('Files for which even a small or inert change has this tier, such as the policy.'),
    commands: list('Commands of this tier, such as "shipit promote". A person is asked before each one of T3.'),
  }),
);

export const VocabularyFile = Closed({
  version: FormatVersion,
  T3: tierRules,
  T2: tierRules,
  T1: tierRules,
  actions: Type.Optional(
    Type.Record(Type.String(), actionEntry, { description: 'Kinds of action: built-in ones to change, and your own.' }),
  ),
  off: list('Built-in entries to switch off, as "tiergate grade --json" names them under "rule".'),
  falseFriends: list('Phrases that hold a keyword and mean something else. Each hides only its own span.'),
  light: list('Light work (T1), such as "typo". Subjects and hints beside it are only mentioned.'),
  minor: list('Signs of a small change (T1), such as "fix". Hints beside one are only mentioned.'),
  surfaces: list('Parts of a user interface (T1), such as "button". Subjects before one are only mentioned.'),
  negations: list('Phrases that exclude what follows them.'),
  negationsAfter: list('Phrases that exclude what precedes them.'),
  exclusionHeadings: list('Words that exclude only the list that they head, such as "Never:".'),
  falseNegations: list('Phrases that cancel a negation which they overlap.'),
  hedges: list('Words that cancel every negation in their clause, such as "unless".'),
  verbs: list('Verbs that ask for a change, besides the acts.'),
  questions: list('Words that make their clause a question.'),
  particles: list('Words that stand for a question mark.'),
  lookups: list('Verbs that ask only for reading.'),
  weakLookups: list('Verbs that ask for reading only where they open a request.'),
  requests: list('Words that ask for work, even in a question.'),
  wishes: list('Words that ask for work, except in a question.'),
  modals: list('Words that turn a Chinese question of yes or no into a request for the verb beside them.'),
  reports: list('Words that show a clause to tell what happened.'),
  narrations: list('The same as "reports".'),
  widenings: list('Phrases such as "not only". The light work that follows one makes nothing else light.'),
  fillers: list('Words that may stand before a command or a list item.'),
  joiners: list('Words that join the items of a list.'),
  conjunctions: list('Words that join either items or whole requests.'),
  prepositions: list('Words that part a verb from what is not its object.'),
  turns: list('Words that start another part of the task. No negation reaches past one.'),
  lightPaths: list('Files that no built-in path rule applies to, such as examples.'),
  inertPaths: list('Light files that hold no code: docs, styles, images and translations.'),
  testPaths: list('Light files that hold tests. They are inert unless a test is deleted, disabled or weakened.'),
  activePaths: list('Files that are never inert, such as instructions to agents, CI, manifests and scripts.'),
  generatedPaths: list('Generated and vendored files. Their size and what they hold raise no tier.'),
  surfacePaths: list('Files of a user interface, where a word of the name counts one tier less.'),
  routinePaths: list('Files of routine upkeep, where every built-in path rule counts one tier less.'),
  readOnlyCommands: list('Commands that change nothing.'),
});
export type VocabularyFile = Static<typeof VocabularyFile>;

const taskFields = {
  text: Type.String(),
  paths: Type.Optional(Type.Array(Type.String())),
  commands: Type.Optional(Type.Array(Type.String())),
  diff: Type.Optional(Type.String()),
};

export const TaskRow = Type.Object(taskFields);

export const LabelledRow = Type.Object({
  ...taskFields,
  tier: Type.Optional(TierName),
  min: Type.Optional(TierName),
  max: Type.Optional(TierName),
  lang: Type.Optional(Type.String()),
  source: Type.Optional(Type.String()),
  family: Type.Optional(Type.String()),
});
export type LabelledRow = Static<typeof LabelledRow>;
