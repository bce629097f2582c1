import { spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, readFileSync, readlinkSync, renameSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { findUnreferenced, removalOrder } from '../../src/audit/dead.js';
import { proveUnchanged } from '../../src/audit/io/proof.js';
import { findNotes } from '../../src/audit/notes.js';
import { compose } from '../../src/compose.js';
import { readPolicyFiles } from '../../src/loading/files.js';
import { loadPolicy, soundPolicy } from '../../src/loading/load.js';
import { CLI, emptyEnv, scratch, writeFiles } from '../support/cli.js';
import { command } from '../support/in-process.js';
import { lineAt, policyFiles, set } from '../support/policy.js';

const suite = (...includes) => `description: A suite.\nincludes: [${includes}]\n`;
const role = (...suites) => `description: A role.\nkind: work\nprompt: Work.\nsuites: [${suites}]\n`;
const DEAD = {
  'orchestration/strategies/old.yaml': 'description: Old.\nsteps: [{ id: a, kind: work, subject: Do, role: ghost }]\n',
  'roles/ghost.yaml': role('haunted', 'inspect'),
  'suites/haunted.yaml': suite(),
  'suites/ping.yaml': suite('pong'),
  'suites/nested/pong.yml': suite('ping'),
};

function root(changes = DEAD) {
  return scratch(Object.fromEntries(policyFiles(changes).map(({ path, text }) => [path, text])));
}

describe('audit', () => {
  test('finds nothing dead in the built-in policy', async () => {
    const { status, json } = await command(scratch(), ['audit', '--json']);
    expect([status, json.unreferenced]).toEqual([0, []]);
  });

  test('follows chains and cycles, exits 1, and changes nothing', async () => {
    const folder = root();
    const before = readPolicyFiles(folder);
    const { status, json } = await command(folder, ['audit', '--json']);
    expect(status).toBe(1);
    expect(json.unreferenced).toEqual([
      { kind: 'strategy', id: 'old', file: 'orchestration/strategies/old.yaml', chain: ['strategy old'] },
      { kind: 'role', id: 'ghost', file: 'roles/ghost.yaml', chain: ['strategy old', 'role ghost'] },
      {
        kind: 'suite',
        id: 'haunted',
        file: 'suites/haunted.yaml',
        chain: ['strategy old', 'role ghost', 'suite haunted'],
      },
      { kind: 'suite', id: 'ping', file: 'suites/ping.yaml', chain: ['suite ping', 'suite pong', 'suite ping'] },
      { kind: 'suite', id: 'pong', file: 'suites/nested/pong.yml', chain: ['suite pong', 'suite ping', 'suite pong'] },
    ]);
    expect((await command(folder, ['audit'])).stdout).toContain('strategy old → role ghost → suite haunted');
    expect([readPolicyFiles(folder), existsSync(join(folder, 'state'))]).toEqual([before, false]);
  });

  test('notes a declared value that never binds, at its line', () => {
    const files = policyFiles({ 'domains/site.yaml': set('reviewPolicy', { codeMaxRounds: 9, maxRepairAttempts: 1 }) });
    const notes = findNotes(soundPolicy(files)).filter(({ file }) => file === 'domains/site.yaml');
    expect(notes.map((note) => [note.kind, lineAt(files, note).trim()])).toEqual([['never-binds', 'codeMaxRounds: 9']]);
  });

  test('notes only the keywords that another always shadows', () => {
    const vocabulary =
      'T3:\n  acts: [frobnicate, 封账]\nT2:\n  acts:\n    - frobnicate widgets\n    - 月底封账\n    - wibble\n';
    const files = policyFiles({ 'orchestration/vocabulary/team.yaml': vocabulary });
    const notes = findNotes(soundPolicy(files)).filter(({ kind }) => kind === 'shadowed');
    expect(notes.map((note) => lineAt(files, note).trim()).sort()).toEqual(['- frobnicate widgets', '- 月底封账']);
  });
});

describe('audit --prune', () => {
  test('removes what is dead with proof, and --restore brings back every byte', async () => {
    const folder = root();
    const before = readPolicyFiles(folder);
    const { status, json } = await command(folder, ['audit', '--prune', '--json']);
    expect(status).toBe(0);
    expect(json.pruned.proof).toMatchObject({ profiles: 28, after: json.pruned.proof.before });
    expect(readPolicyFiles(folder)).toEqual(before.filter(({ path }) => !(path in DEAD)));
    expect((await command(folder, ['audit', '--restore'])).status).toBe(0);
    expect(readPolicyFiles(folder)).toEqual(before);
    expect((await command(folder, ['audit', '--restore'])).stderr).toContain('holds no prune to restore');
  });

  test('--restore overwrites no newer file, and keeps its copy', async () => {
    const folder = root();
    await command(folder, ['audit', '--prune']);
    writeFiles(folder, { 'roles/ghost.yaml': role() });
    const { status, json } = await command(folder, ['audit', '--restore', '--json']);
    expect([status, json.skipped]).toEqual([1, ['roles/ghost.yaml']]);
    expect(readFileSync(join(folder, 'roles/ghost.yaml'), 'utf8')).toBe(role());
    expect(readFileSync(join(folder, json.backup, 'roles/ghost.yaml'), 'utf8')).toBe(DEAD['roles/ghost.yaml']);
  });

  test('the proof refuses a removal that changes a member', () => {
    const { policy } = soundPolicy(policyFiles());
    const changed = policyFiles({ 'suites/browse.yaml': set('capabilities', []) });
    expect(() => proveUnchanged(policy, changed, {})).toThrow('would change what is composed');
  });

  test.each(['domains/site.yaml', 'orchestration/recovery.yaml'])('refuses while %s fails to load', async (file) => {
    const folder = root({ ...DEAD, [file]: 'tier: [' });
    const { status, stderr } = await command(folder, ['audit', '--prune']);
    expect([status, existsSync(join(folder, 'roles/ghost.yaml'))]).toEqual([2, true]);
    expect(stderr).toContain(`${file}:1`);
  });

  test.each(['suites', 'state'])('refuses when %s is a link out of the root', async (name) => {
    const [folder, outside] = [root(), join(scratch(), name)];
    mkdirSync(join(folder, 'state'));
    renameSync(join(folder, name), outside);
    symlinkSync(outside, join(folder, name));
    const before = readPolicyFiles(folder);
    const { status, stderr } = await command(folder, ['audit', '--prune']);
    expect([status, readPolicyFiles(folder), existsSync(join(outside, 'local'))]).toEqual([2, before, false]);
    expect(stderr).toContain('a link leads out of the policy root');
  });

  test('removes a dead link and leaves its target alone', async () => {
    const [folder, target] = [root({}), join(scratch({ 'loop.yaml': suite('loop') }), 'loop.yaml')];
    symlinkSync(target, join(folder, 'suites/loop.yaml'));
    expect((await command(folder, ['audit', '--prune'])).status).toBe(0);
    expect([existsSync(join(folder, 'suites/loop.yaml')), readFileSync(target, 'utf8')]).toEqual([
      false,
      suite('loop'),
    ]);
    await command(folder, ['audit', '--restore']);
    expect(readlinkSync(join(folder, 'suites/loop.yaml'))).toBe(target);
  });

  test('refuses to remove the target of a link that is in use', async () => {
    const folder = root({});
    renameSync(join(folder, 'suites/browse.yaml'), join(folder, 'suites/spare.yaml'));
    symlinkSync('spare.yaml', join(folder, 'suites/browse.yaml'));
    const { status, stderr } = await command(folder, ['audit', '--prune']);
    expect([status, existsSync(join(folder, 'suites/browse.yaml'))]).toEqual([2, true]);
    expect(stderr).toContain('suites/browse.yaml: is in use');
  });

  /** Prunes, with `fault` run just before the nth deletion. */
  function pruneWithFault(folder, nth, fault) {
    const preload = `const fs = require('node:fs'), rm = fs.rmSync; let calls = 0;
      fs.rmSync = (...args) => { if (++calls === ${nth}) { ${fault} } return rm(...args); };
      require('node:module').syncBuiltinESMExports();`;
    const args = ['-r', join(scratch({ 'fault.cjs': preload }), 'fault.cjs'), CLI, 'audit', '--prune'];
    return spawnSync(process.execPath, args, { cwd: folder, env: emptyEnv(folder) });
  }

  test.each([2, 4, 5])('killed at deletion %i, the policy composes the same and can be restored', async (nth) => {
    const folder = root();
    const [before, composed] = [readPolicyFiles(folder), compose(loadPolicy({ root: folder }).policy)];
    expect(pruneWithFault(folder, nth, "process.kill(process.pid, 'SIGKILL')").signal).toBe('SIGKILL');
    expect(compose(loadPolicy({ root: folder }).policy)).toEqual(composed);
    expect((await command(folder, ['audit', '--restore'])).status).toBe(0);
    expect(readPolicyFiles(folder)).toEqual(before);
  });

  test('Ctrl-C waits for the last deletion, and an error rolls back', () => {
    const [interrupted, failed] = [root(), root()];
    const before = readPolicyFiles(failed);
    pruneWithFault(interrupted, 2, "process.kill(process.pid, 'SIGINT')");
    expect(findUnreferenced(loadPolicy({ root: interrupted }))).toEqual([]);
    expect(pruneWithFault(failed, 5, "fs.readFileSync('/no/such/file')").status).toBe(2);
    expect(readPolicyFiles(failed)).toEqual(before);
  });

  test('in any graph of dead suites, each free one goes after all that include it', () => {
    const graphs = fc.array(fc.uniqueArray(fc.nat(5), { maxLength: 2 }), { minLength: 6, maxLength: 6 });
    const check = (graph) => {
      const suites = graph.map((includes, index) => [
        `suites/s${index}.yaml`,
        suite(...includes.map((each) => `s${each}`)),
      ]);
      const { free, tangled } = removalOrder(soundPolicy(policyFiles(Object.fromEntries(suites))));
      const order = [...free, ...tangled].map(({ id }) => Number(id.slice(1)));
      expect(order.toSorted()).toEqual([0, 1, 2, 3, 4, 5]);
      for (const [place, gone] of order.slice(0, free.length).entries()) {
        expect(order.slice(place).flatMap((left) => graph[left])).not.toContain(gone);
      }
    };
    fc.assert(fc.property(graphs, check), { seed: 4, numRuns: 25 });
  });
});
