import { InputError, type Position, type Problem } from '../problems.js';
import { suggestName } from './nearest.js';

export type KeyPath = readonly (string | number)[];
export type Locate = (path: KeyPath) => Position;

/** The part of an ajv error, in verbose mode, that the messages need. */
interface SchemaError {
  keyword: string;
  instancePath: string;
  params: Record<string, unknown>;
  message?: string;
  data?: unknown;
  parentSchema?: { properties?: Record<string, unknown>; description?: string };
}

/** The build compiles each schema exported from `x.schema.ts` into `validate<Name>` in `generated/x.js`. */
export interface Validator<Value> {
  (data: unknown): data is Value;
  errors?: SchemaError[] | null;
}

export const PLAIN_NUMBER = 'Write it in plain digits, such as 1500000 or 2.5.';

const MOST_PROBLEMS = 20;
const TYPE_NAMES: Record<string, string> = {
  object: 'a mapping of keys to values',
  array: 'a list',
  string: 'text',
  integer: 'a whole number',
  number: 'a number',
  boolean: 'true or false',
};

/** Returns `data` typed and with defaults filled in, or throws an InputError that locates each fault. */
export function validated<Value>(data: unknown, validator: Validator<Value>, locate: Locate): Value {
  while (!validator(data)) {
    const errors = validator.errors ?? [];
    const mended = errors.filter((error) => mendKey(error) || mendValue(data, error));
    if (mended.length > 0) continue;
    throw new InputError(
      withoutAlternatives(errors)
        .slice(0, MOST_PROBLEMS)
        .map((error) => explain(error, locate)),
    );
  }
  return data;
}

function pathOf({ instancePath }: SchemaError): string[] {
  return instancePath
    .split('/')
    .slice(1)
    .map((key) => key.replaceAll('~1', '/').replaceAll('~0', '~'));
}

export function foldTyping(text: string): string {
  return text.normalize('NFKC').trim().toLowerCase();
}

/** Accepts a key in another letter case or width, such as `t2` for `T2`. */
function mendKey({ keyword, params, data, parentSchema }: SchemaError): boolean {
  if (keyword !== 'additionalProperties') return false;
  const [mapping, typed] = [data as Record<string, unknown>, String(params.additionalProperty)];
  const meant = Object.keys(parentSchema?.properties ?? {}).find((key) => key.toLowerCase() === foldTyping(typed));
  if (meant === undefined || meant in mapping) return false;
  mapping[meant] = mapping[typed];
  return delete mapping[typed];
}

/** Accepts what has one meaning however it was typed: `t2`, `"3"`, `"true"`, or a key with nothing under it. */
function mendValue(root: unknown, error: SchemaError): boolean {
  const path = pathOf(error);
  const key = path.pop();
  const parent = path.reduce((node, step) => (node as Record<string, unknown> | undefined)?.[step], root) as
    | Record<string, unknown>
    | undefined;
  if (key === undefined || !parent || !Object.hasOwn(parent, key) || parent[key] !== error.data) return false;
  if (error.data === null && error.keyword === 'type' && !Array.isArray(parent)) return delete parent[key];
  const meant = typeof error.data === 'string' ? meaningOf(error.data, error) : undefined;
  if (meant === undefined) return false;
  parent[key] = meant;
  return true;
}

function meaningOf(text: string, { keyword, params }: SchemaError): unknown {
  const typed = foldTyping(text);
  if (keyword === 'enum') return (params.allowedValues as unknown[]).find((v) => String(v).toLowerCase() === typed);
  if (keyword !== 'type') return undefined;
  if (params.type === 'boolean' && /^(true|false|yes|no)$/.test(typed)) return typed === 'true' || typed === 'yes';
  const wantsNumber = params.type === 'integer' || params.type === 'number';
  return wantsNumber && /^-?\d+(\.\d+)?(e-?\d+)?$/.test(typed) ? Number(typed) : undefined;
}

/** ajv reports every branch of a union; the branch that got furthest is the one the writer meant. */
function withoutAlternatives(errors: readonly SchemaError[]): SchemaError[] {
  const specific = errors.filter((error) => error.keyword !== 'anyOf');
  const unions = new Set(errors.filter((error) => error.keyword === 'anyOf').map((error) => error.instancePath));
  const shown = specific.slice(0, MOST_PROBLEMS * 5);
  const hasBetter = (error: SchemaError): boolean =>
    shown.some((other) => other.instancePath.startsWith(error.instancePath) && other.keyword !== 'type');
  return shown.filter((error) => !(error.keyword === 'type' && unions.has(error.instancePath) && hasBetter(error)));
}

function quote(value: unknown): string {
  if (value === null || value === undefined) return 'nothing';
  if (typeof value === 'object') return Array.isArray(value) ? 'a list' : 'a mapping';
  const text = JSON.stringify(value);
  return text.length > 60 ? `${text.slice(0, 60)}…"` : text;
}

function typedWithWidePunctuation(value: unknown): string | undefined {
  if (typeof value !== 'string' || !/[：，、【】［］]/.test(value)) return undefined;
  return 'It holds full-width punctuation: a key ends in ": ", and a list is written [a, b].';
}

function howToWrite(wanted: unknown, found: unknown): string | undefined {
  if (found === null) return undefined;
  if (wanted === 'array' && typeof found === 'string') return 'A list is written [a, b], even with one item.';
  if ((wanted === 'integer' || wanted === 'number') && typeof found === 'string') return PLAIN_NUMBER;
  return wanted === 'string' ? 'If it is meant as text, put it in quotes.' : undefined;
}

function explain(error: SchemaError, locate: Locate): Problem {
  const path = pathOf(error);
  const name = path.length > 0 ? path.join('.') : 'the top level';
  const { params, data } = error;
  switch (error.keyword) {
    case 'additionalProperties': {
      const key = String(params.additionalProperty);
      const remedy = suggestName(key, Object.keys(error.parentSchema?.properties ?? {}));
      return { ...locate([...path, key]), cause: `unknown key ${quote(key)} in ${name}`, remedy };
    }
    case 'required':
      return { ...locate(path), cause: `${name} lacks "${params.missingProperty}"` };
    case 'enum':
      return {
        ...locate(path),
        cause: `${name} cannot be ${quote(data)}`,
        remedy: typedWithWidePunctuation(data) ?? `Use one of: ${(params.allowedValues as unknown[]).join(', ')}.`,
      };
    case 'type':
      return {
        ...locate(path),
        cause: `${name} must be ${TYPE_NAMES[String(params.type)] ?? params.type}, found ${quote(data)}`,
        remedy: typedWithWidePunctuation(data) ?? howToWrite(params.type, data),
      };
    case 'pattern': {
      const cause = params.pattern === '\\S' ? `${name} is blank` : `${name} cannot be ${quote(data)}`;
      return { ...locate(path), cause, remedy: typedWithWidePunctuation(data) ?? error.parentSchema?.description };
    }
    case 'minProperties': {
      const remedy = `Give one of: ${Object.keys(error.parentSchema?.properties ?? {}).join(', ')}.`;
      return { ...locate(path), cause: `${name} is empty`, remedy };
    }
    case 'maxItems':
      return {
        ...locate(path),
        cause: `${name} has ${(data as unknown[]).length} items; the limit is ${params.limit}`,
      };
    case 'maxLength':
      return { ...locate(path), cause: `${name} is longer than the limit of ${params.limit} characters` };
    default:
      return { ...locate(path), cause: `${name} ${error.message}, found ${quote(data)}` };
  }
}
