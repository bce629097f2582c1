import { VERSION } from '../generated/version.js';
import type { Finding } from '../invariants/check.js';
import { toJson } from '../json.js';
import type { Verification } from '../verify-tiers.js';

function resultOf({ check, file, line = 1, column, cause, remedy }: Finding): object {
  const artifactLocation = { uri: file.split('/').map(encodeURIComponent).join('/') };
  return {
    ruleId: check,
    level: 'error',
    // SARIF reads braces as placeholders and brackets as links.
    message: { text: `${cause}\n${remedy}`.replace(/[{}]/g, '$&$&').replace(/[\\[\]]/g, '\\$&') },
    locations: [{ physicalLocation: { artifactLocation, region: { startLine: line, startColumn: column } } }],
  };
}

export function renderSarif({ checks, findings }: Verification): string {
  const rules = checks.map(({ id, claim }) => ({ id, shortDescription: { text: claim } }));
  return toJson({
    $schema: 'https://json.schemastore.org/sarif-2.1.0.json',
    version: '2.1.0',
    runs: [{ tool: { driver: { name: 'tiergate', version: VERSION, rules } }, results: findings.map(resultOf) }],
  });
}
