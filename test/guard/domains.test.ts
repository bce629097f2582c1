import { join } from 'node:path';
import { expect, test } from 'vitest';
import { submit } from '../../src/guard/session/session.js';
import { hostAgents, howToStartGate } from '../../src/hosts/agents.js';
import { hostFiles } from '../../src/hosts/registry.js';
import { parseWithDefaults } from '../../src/loading/load.js';
import { findWorkspace } from '../../src/storage/workspace.js';
import { commitAll, scratch, writeFiles } from '../support/cli.js';
import { LEVELS, policyFiles, set } from '../support/policy.js';
import { session } from './task.js';

const AUDIT = { 'domains/security-audit.yaml': set('match', { paths: ['src/till/'], words: ['voucher'] }) };
const { policy } = parseWithDefaults(policyFiles(AUDIT));
const GUIDANCE = policy.domains['security-audit'].guidance;

test("a prompt's words bring the domain's guidance and its reviewer, which is installed", () => {
  const { last, facts } = session('refactor the vouchers', { policy, howToRun: howToStartGate });
  expect(facts[0]).toMatchObject({ kind: 'start', domain: 'security-audit' });
  expect(last.briefing).toContain(GUIDANCE);
  expect(last.briefing).toContain('tiergate-security-reviewer');
  expect(hostAgents(policy, 'any').map(({ name }) => name)).toContain('tiergate-security-reviewer');
});

test('a write moves the task to its domain, and the lead is told once', () => {
  const task = session('tidy the list', { policy });
  const told = ['src/a.ts', 'src/till/a.ts', 'src/till/b.ts'].map((path) => task.write(path) && task.last.briefing);
  expect(told).toEqual([undefined, expect.stringContaining(GUIDANCE), undefined]);
  expect(task.task.domain).toBe('security-audit');
});

test('a folder needs no slash at its end', () => {
  const files = policyFiles({ 'domains/security-audit.yaml': set('match', { paths: ['src/till'] }) });
  const task = session('tidy the list', { policy: parseWithDefaults(files).policy });
  const domains = ['src/tiller/a.ts', 'src/till/a.ts'].map((path) => task.write(path) && task.task.domain);
  expect(domains).toEqual(['general', 'security-audit']);
});

function monorepo(changes = {}) {
  const own = { 'orchestration/vocabulary/own.yaml': { T3: { paths: ['ledger/'] }, T2: { paths: ['till/'] } } };
  const files = policyFiles({ ...own, ...AUDIT, [LEVELS]: set('tiers.T2.gates', ['verification', 'review']) });
  const folder = scratch(Object.fromEntries(files.map(({ path, text }) => [`shop/.tiergate/${path}`, text])));
  writeFiles(folder, changes);
  commitAll(folder);
  const key = { workspace: findWorkspace({ cwd: folder }), host: 'any', session: 'one', canAsk: true };
  const send = (event) => submit({ ...key, hostFiles: hostFiles() }, { call: 'call', ...event });
  const write = (path) => send({ kind: 'write', paths: [join(folder, path)] });
  return { folder, send, write, start: () => send({ kind: 'prompt', text: 'tidy', from: 'person' }) };
}

test('a session at the root of a monorepo takes the paths, gates and guidance of a nested policy', async () => {
  const { folder, send, write, start } = monorepo();
  await start();
  expect((await write('other/ledger/a.ts')).objection).toBeUndefined();
  expect((await write('shop/src/till/a.ts')).briefing).toContain(`In shop/: ${GUIDANCE}`);
  writeFiles(folder, { 'shop/src/till/a.ts': 'a()' });
  expect((await send({ kind: 'finish' })).objection.reason).toContain('verification');
  expect((await write('shop/ledger/a.ts')).objection.answer).toBe('ask');
});

test("a script's edit under a nested policy counts at the finish", async () => {
  const { folder, send, start } = monorepo();
  await start();
  await send({ kind: 'command', command: 'python3 edit.py' });
  writeFiles(folder, { 'shop/ledger/a.ts': 'a()' });
  expect((await send({ kind: 'finish' })).task.tier).toBe('T3');
});

test('a broken nested policy stops writes to its own folder, but not its repair', async () => {
  const { write, start } = monorepo({ [`shop/.tiergate/${LEVELS}`]: 'tiers: [' });
  await start();
  const answers = [];
  for (const path of ['a.ts', 'shop/a.ts', `shop/.tiergate/${LEVELS}`])
    answers.push((await write(path)).objection?.answer);
  expect(answers).toEqual([undefined, 'deny', 'ask']);
});
