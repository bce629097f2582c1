import Type, { type TObject, type TObjectOptions, type TProperties } from 'typebox';
import { GEARS, TIERS } from '../tiers.js';

// Building blocks for the `*.schema.ts` files. Only the build and `import type` may load them: typebox is slow to start.

/** A mapping that refuses unknown keys. */
export function Closed<Properties extends TProperties>(
  properties: Properties,
  options: TObjectOptions = {},
): TObject<Properties> {
  return Type.Object(properties, { additionalProperties: false, ...options });
}

export function Text(description?: string): Type.TString {
  return Type.String({ pattern: '\\S', ...(description && { description }) });
}

/** An entry of a list. YAML does not part entries at a Chinese comma, so `[a，b]` would be one that never matches. */
export const ListEntry = Type.String({
  pattern: '^(?=\\s*\\S)[^，、]*$',
  maxLength: 2000,
  description: 'An entry cannot be blank.',
});

export const TierName = Type.Enum(TIERS);
export const GearName = Type.Enum(GEARS);
export const FormatVersion = Type.Enum([1], { default: 1, description: 'The version of this file format.' });

export const Id = Type.String({
  pattern: '^[\\p{L}\\p{N}]+([-_][\\p{L}\\p{N}]+)*$',
  maxLength: 40,
  description: 'An id is letters and digits, joined by - or _.',
});

export function Ids(description: string): Type.TArray<Type.TString> {
  return Type.Array(Id, { uniqueItems: true, maxItems: 200, description });
}
