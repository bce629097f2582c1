import { posix } from 'node:path';
import { DEFAULT_POLICY_FILES } from '../generated/default-policy.js';
import { EDITOR_SCHEMAS } from '../generated/editor-schemas.js';
import { toJson } from '../json.js';
import { kindOfFile } from '../policy/layout.js';
import type { PolicyFile } from '../policy/policy.js';

function schemaPath(kind: string | undefined): string {
  return `schemas/${kind}.json`;
}

function withSchemaHint({ path, text }: PolicyFile): PolicyFile {
  const schema = posix.relative(posix.dirname(path), schemaPath(kindOfFile(path)));
  return { path, text: `# yaml-language-server: $schema=${schema}\n${text}` };
}

/** What `init` writes. The file that marks a policy root comes last, so that half a copy is never taken for one. */
export function starterFiles(): PolicyFile[] {
  const marksRoot = ({ path }: PolicyFile): number => Number(kindOfFile(path) === 'levels');
  return [
    ...Object.entries(EDITOR_SCHEMAS).map(([kind, schema]) => ({ path: schemaPath(kind), text: toJson(schema) })),
    ...DEFAULT_POLICY_FILES.map(withSchemaHint).sort((a, b) => marksRoot(a) - marksRoot(b)),
  ];
}
