import { posix } from 'node:path';
import { DEFAULT_POLICY_FILES } from '../generated/default-policy.js';
import { EDITOR_SCHEMAS } from '../generated/editor-schemas.js';
import { toJson } from '../json.js';
import { kindOfFile } from '../policy/layout.js';
import type { PolicyFile } from '../policy/policy.js';
import { filesForDomains } from './domain-starter.js';

function schemaPath(kind: string | undefined): string {
  return `schemas/${kind}.json`;
}

function withSchemaHint({ path, text }: PolicyFile): PolicyFile {
  const schema = posix.relative(posix.dirname(path), schemaPath(kindOfFile(path)));
  return { path, text: `# yaml-language-server: $schema=${schema}\n${text}` };
}

/** What `init` writes: the whole default policy, or what some domains need. The levels file comes last, so that half a copy does not load. */
export function starterFiles(domains?: readonly string[]): PolicyFile[] {
  const files = domains ? filesForDomains(DEFAULT_POLICY_FILES, domains) : DEFAULT_POLICY_FILES;
  const marksRoot = ({ path }: PolicyFile): number => Number(kindOfFile(path) === 'levels');
  return [
    ...Object.entries(EDITOR_SCHEMAS).map(([kind, schema]) => ({ path: schemaPath(kind), text: toJson(schema) })),
    ...files.map(withSchemaHint).sort((a, b) => marksRoot(a) - marksRoot(b)),
  ];
}
