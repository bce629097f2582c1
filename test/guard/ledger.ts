import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

export function ledgerText(project) {
  const folder = join(project, '.tiergate/state/local/ledger');
  return (existsSync(folder) ? readdirSync(folder) : [])
    .map((name) => readFileSync(join(folder, name), 'utf8'))
    .join('');
}

export function ledger(project, kind) {
  const entries = ledgerText(project)
    .split('\n')
    .filter(Boolean)
    .map((line) => JSON.parse(line));
  return entries.filter((entry) => !kind || entry.kind === kind);
}
