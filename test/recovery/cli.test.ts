import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { readFastSlow, readStored } from '../../src/recovery/files/store.js';
import { scratch, tiergate } from '../support/cli.js';
import { ACTIONS, jsonl, syntheticRows } from './synthetic.js';

const rows = syntheticRows(300);
const LOCAL = '.tiergate/state/local';
const SETTINGS = '.tiergate/orchestration/recovery.yaml';
const recovery = (folder, ...args) => tiergate(folder, ['recovery', ...args]);

test('with nothing trained, the fixed order is used and named, and a budget becomes a cap', () => {
  const folder = scratch({ [SETTINGS]: 'actions:\n  Search: { cost: "0.02", prompt: Search the docs. }\n' });
  expect(recovery(folder, 'decide', 'sort').stdout).toContain('the fixed order');
  expect(recovery(folder, 'decide', 'sort', '--budget', '$0.5', '--json').json).toEqual({
    action: 'reflect',
    plan: ['reflect', 'replan', 'search', 'escalate'],
    basis: 'fixed-order',
    cap: 0.5,
  });
});

test('train, calibrate and decide; a new budget is a look-up, and no text is stored', () => {
  const folder = scratch({ 'rows.jsonl': jsonl(rows) });
  expect(recovery(folder, 'train', 'rows.jsonl', '--json').json).toMatchObject({
    basis: 'learned',
    rows: 150,
    heldOut: 150,
  });
  const calibrated = recovery(folder, 'calibrate', '--budget', '0.06', '--json').json;
  expect(calibrated.chosen.budget).toBeLessThanOrEqual(0.06);
  expect(recovery(folder, 'calibrate', 'rows.jsonl', '--json').json).toEqual({
    ...calibrated,
    sources: ['rows.jsonl'],
  });
  const decide = (...more) =>
    recovery(folder, 'decide', rows[0].problem, '--stderr', 'deadlock detected in worker pool', '--json', ...more);
  expect(decide().json.plan).toContain('escalate');
  expect(decide('--budget', '0.008').json.plan).not.toContain('escalate');

  const refused = decide('--budget', '0.0001');
  expect(refused.status).toBe(2);
  const [, smallest] = /the smallest that can is \$([\d.]+)/.exec(refused.stderr);
  expect(decide('--budget', smallest).status).toBe(0);
  expect(decide('--budget', String(smallest * 0.98)).status).toBe(2);

  const stored = join(folder, LOCAL, 'recovery');
  for (const name of readdirSync(stored))
    expect(readFileSync(join(stored, name), 'utf8')).not.toMatch(/confidential|deadlock|problem-/);

  recovery(folder, 'train', 'rows.jsonl', '--seed', '1');
  expect(decide().stderr).toContain('was made for an earlier model');
  recovery(folder, 'calibrate', '--single-step');
  expect(decide().json.plan).toEqual(['escalate']);
});

test('outside scores decide in place of the learned chances', () => {
  const scored = rows.map((row) => ({
    ...row,
    scores: Object.fromEntries(ACTIONS.map((name) => [name, row.outcomes[name].solved ? 0.95 : 0.02])),
  }));
  const folder = scratch({ 'rows.jsonl': jsonl(scored), 'plain.jsonl': jsonl(rows) });
  expect(recovery(folder, 'train', 'plain.jsonl', '--scores').stderr).toBe('plain.jsonl:1: "scores" lacks "reflect"\n');
  expect(recovery(folder, 'train', 'rows.jsonl', '--scores', '--json').json.basis).toBe('outside-scores');
  recovery(folder, 'calibrate', '--budget', '0.03');
  const input = jsonl([{ problem: 'x', scores: { reflect: 0.01, replan: 0.99, escalate: 0.5 } }]);
  expect(tiergate(folder, ['recovery', 'decide', '--jsonl', '-'], { input }).json.action).toBe('replan');
});

test('evaluate reports every baseline, and reads a file as Windows saves it', () => {
  const saved = `\ufeff${jsonl(rows).replaceAll('\n', '\r\n\r\n').replaceAll('"reflect"', '"Reflect"').replaceAll(':true', ':"TRUE"')}`;
  const folder = scratch({ 'rows.jsonl': jsonl(rows), 'saved.jsonl': saved });
  const evaluate = (file) =>
    recovery(folder, 'evaluate', file, '--budget', '0.04', '--splits', '5', '--json').json.policies;
  const policies = evaluate('rows.jsonl');
  expect(Object.keys(policies).join(' ')).toBe(
    'always-reflect always-replan always-escalate cascade random-mix single-step fixed-mix sequential tiergate oracle',
  );
  expect(policies['always-escalate'].solveRate).toBeCloseTo(
    rows.filter(({ outcomes }) => outcomes.escalate.solved).length / rows.length,
    9,
  );
  expect(policies.tiergate.meanCost).toBeLessThanOrEqual(0.04);
  expect(policies.tiergate.solveRate).toBeGreaterThan(policies['random-mix'].solveRate + 0.1);
  expect(policies.oracle.solveRate).toBeGreaterThanOrEqual(policies.tiergate.solveRate);
  expect(evaluate('saved.jsonl')).toEqual(policies);
  expect(readStored(join(folder, LOCAL), 'evaluation').policies).toEqual(policies);
});

test('fast/slow outcomes train a scorer, and leave the recovery model alone', () => {
  const prompts = rows.map(({ problem, outcomes }) => ({
    prompt: problem,
    outcomes: { fast: outcomes.reflect, slow: outcomes.escalate },
  }));
  const folder = scratch({ 'rows.jsonl': jsonl(prompts) });
  expect(recovery(folder, 'train', 'rows.jsonl', '--out', 'scorer.json').status).toBe(0);
  expect(readFastSlow(join(folder, 'scorer.json')).percentiles).toHaveLength(100);
  expect(recovery(folder, 'decide', 'x', '--json').json.basis).toBe('fixed-order');
});

test.each([
  ['train', [{ problem: 'x' }], 'rows.jsonl:1: the row has neither "outcomes" nor "label"'],
  ['train', [{ problem: 'x', label: 'replann' }], 'Did you mean "replan"?'],
  ['train', [{ problem: 'x', label: 'replan' }], 'no training row gives a cost for "reflect"'],
  [
    'train',
    [rows[0], { outcomes: { reflect: { solved: true, cost: -1 } } }],
    'rows.jsonl:2: outcomes.reflect.cost must be >= 0',
  ],
  ['train', [], 'rows.jsonl: holds no rows'],
  ['calibrate', rows, 'no recovery model is trained'],
  [
    'evaluate',
    [rows[0], { outcomes: { reflect: rows[0].outcomes.reflect } }],
    'rows.jsonl:2: "outcomes" must hold exactly',
  ],
  ['evaluate', rows.slice(0, 6), 'needs at least 10'],
])('%s refuses bad input (%#)', (command, bad, message) => {
  const result = recovery(
    scratch({ 'rows.jsonl': jsonl(bad) }),
    command,
    'rows.jsonl',
    ...(command === 'evaluate' ? ['--budget', '1'] : []),
  );
  expect(result.stderr).toContain(message);
  expect(result.status).toBe(2);
});
