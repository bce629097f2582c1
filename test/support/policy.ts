import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseDocument, stringify } from 'yaml';
import { writeStarter } from '../../src/cli/commands/init.js';
import { DEFAULT_POLICY_FILES } from '../../src/generated/default-policy.js';
import { scratch } from './cli.js';
import { command } from './in-process.js';

export const LEVELS = 'orchestration/levels.yaml';
export const BASELINE = 'orchestration/baseline.yaml';
export const GATE_CASES = 'orchestration/cases/miss-regression.yaml';

/** An edit that sets the value at a dotted path of a YAML file, or removes it when the value is undefined. */
export function set(path, value) {
  const keys = path.split('.').map((key) => (/^\d+$/.test(key) ? Number(key) : key));
  return (text) => {
    const document = parseDocument(text);
    if (value === undefined) document.deleteIn(keys);
    else document.setIn(keys, value);
    return document.toString({ lineWidth: 0 });
  };
}

function applied(text, change) {
  if (typeof change === 'string') return change;
  if (Array.isArray(change)) return change.reduce(applied, text);
  return typeof change === 'function' ? change(text) : stringify(change);
}

/** The default policy's files after changes: text, a value, one or more edits, or null to remove the file. */
export function policyFiles(changes = {}) {
  const files = new Map(DEFAULT_POLICY_FILES.map(({ path, text }) => [path, text]));
  for (const [path, change] of Object.entries(changes)) {
    if (change === null) files.delete(path);
    else files.set(path, applied(files.get(path), change));
  }
  return [...files].map(([path, text]) => ({ path, text }));
}

/** The text of the line that a finding or problem points at. */
export function lineAt(files, { file, line }) {
  return files.find(({ path }) => path === file).text.split('\n')[line - 1];
}

/** A scratch project after `init`, with functions to run a command in this process, and to read and edit the policy. */
export function project() {
  const folder = scratch();
  const run = (...args) => command(folder, args, { PATH: process.env.PATH });
  const path = (file) => join(folder, '.tiergate', file);
  const read = (file) => readFileSync(path(file), 'utf8');
  const edit = (file, change) =>
    writeFileSync(path(file), applied(typeof change === 'function' || Array.isArray(change) ? read(file) : '', change));
  writeStarter(join(folder, '.tiergate'));
  return { folder, run, path, read, edit };
}

export function rounds(text) {
  const [requirementsMinRounds, requirementsMaxRounds, codeMaxRounds, maxRepairAttempts] = text.split('/').map(Number);
  return { requirementsMinRounds, requirementsMaxRounds, codeMaxRounds, maxRepairAttempts };
}

export const NEW_DOMAIN = {
  description: 'Phone apps.',
  tier: 'T2',
  strategy: 'build',
  roles: ['researcher', 'planner', 'engineer', 'verifier', 'reviewer'],
};
