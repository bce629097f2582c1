import { DEFAULT_POLICY_FILES } from '../generated/default-policy.js';
import { DEFAULT_POLICY_JSON } from '../generated/default-values.js';
import { type Locate, type Validator, validated } from '../input/validate.js';
import { type Located, parseYaml } from '../input/yaml.js';
import type { PolicyFile } from './policy.js';

export interface ReadFile<Value> extends Located<Value> {
  file: string;
}

const SCHEMA_HINT = /^# yaml-language-server:.*\n/;

/**
 * Parsing YAML is the largest cost of a command, and a team edits few of the files that `init` wrote. The build has
 * parsed the others, so they are parsed here only when a message needs a line of one.
 */
export function readPolicyFile<Value>({ path, text }: PolicyFile, validator: Validator<Value>): ReadFile<Value> {
  const body = text.replace(SCHEMA_HINT, '');
  const json = DEFAULT_POLICY_JSON[DEFAULT_POLICY_FILES.findIndex((each) => each.text === body)];
  if (json === undefined) return { file: path, ...parseYaml(path, text, validator) };
  let parsed: Located<Value> | undefined;
  const locate: Locate = (keys) => {
    parsed ??= parseYaml(path, text, validator);
    return parsed.locate(keys);
  };
  return { file: path, value: validated(JSON.parse(json), validator, locate), locate };
}
