import Type, { type Static } from 'typebox';
import { Closed, Text } from '../policy/fields.js';

export const GradingSettings = Closed({
  include: Type.Array(Text(), { default: ['builtin'], description: 'The built-in vocabulary packs to use.' }),
  negationWindow: Type.Integer({ minimum: 0, maximum: 100, default: 6 }),
  demotionCap: Type.Integer({ minimum: 0, maximum: 3, default: 1 }),
});
export type GradingSettings = Static<typeof GradingSettings>;
