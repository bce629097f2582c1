import Type, { type Static } from 'typebox';
import { Closed, FormatVersion, Text } from '../policy/fields.js';

export const GradingSettings = Closed({
  include: Type.Array(Text(), { default: ['builtin'], description: 'The built-in vocabulary packs to use.' }),
  negationWindow: Type.Integer({ minimum: 0, maximum: 100, default: 6 }),
  demotionCap: Type.Integer({ minimum: 0, maximum: 3, default: 1 }),
});
export type GradingSettings = Static<typeof GradingSettings>;

const list = (description: string): Type.TOptional<Type.TArray<Type.TString>> =>
  Type.Optional(Type.Array(Text(), { description }));

const tierRules = Type.Optional(Closed({ acts: list('Work.'), subjects: list('Things.') }));

export const VocabularyFile = Closed({
  version: FormatVersion,
  T3: tierRules,
  T2: tierRules,
  T1: tierRules,
  negations: list('Phrases that exclude what follows them.'),
  off: list('Built-in entries to switch off.'),
});
export type VocabularyFile = Static<typeof VocabularyFile>;
