import { parse } from 'yaml';
import { VocabularyFile } from '../../src/grading/grading.schema.js';
import { readPolicyFiles } from '../../src/loading/files.js';
import type { FileKind } from '../../src/policy/layout.js';
import * as policy from '../../src/policy/policy.schema.js';
import { ModelsFile } from '../../src/routing/models.schema.js';
import { writeGeneratedValue } from '../generated.js';

const SCHEMAS: Record<FileKind, object> = {
  levels: policy.LevelsFile,
  baseline: policy.BaselineFile,
  models: ModelsFile,
  vocabulary: VocabularyFile,
  cases: policy.CasesFile,
  strategies: policy.StrategyFile,
  domains: policy.DomainFile,
  roles: policy.RoleFile,
  suites: policy.SuiteFile,
};

interface ObjectSchema {
  required?: unknown;
  properties?: Record<string, { default?: unknown }>;
}

/** ajv fills in defaults before it checks `required`; an editor does not. */
function withDefaultsOptional(_key: string, node: ObjectSchema | null): unknown {
  if (!Array.isArray(node?.required)) return node;
  return { ...node, required: node.required.filter((name) => node.properties?.[name]?.default === undefined) };
}

export function generate(): void {
  const fileList = "readonly import('../policy/policy.js').PolicyFile[]";
  const files = readPolicyFiles('.');
  writeGeneratedValue('default-policy', 'DEFAULT_POLICY_FILES', fileList, files);
  const values = files.map(({ text }) => JSON.stringify(parse(text, { merge: true })));
  writeGeneratedValue('default-values', 'DEFAULT_POLICY_JSON', 'readonly string[]', values);
  const editorSchemas = JSON.parse(JSON.stringify(SCHEMAS, withDefaultsOptional));
  writeGeneratedValue('editor-schemas', 'EDITOR_SCHEMAS', 'Record<string, object>', editorSchemas);
}
