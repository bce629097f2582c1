import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { parseReport } from '../../src/gates/report.js';
import { submit } from '../../src/guard/session/session.js';
import { freezeRequirements, runGates } from '../../src/hosts/pi/gates.js';
import { findWorkspace } from '../../src/storage/workspace.js';
import { ledger } from '../guard/ledger.js';
import { answer, project, RIGHT } from '../run/project.js';
import { scratch } from '../support/cli.js';

const PASS = 'VERDICT: pass';
const fail = (file) => `- [high] ${file}:1: it is wrong\nVERDICT: needs_revision`;
const [A, B, C] = ['a.js', 'b.js', 'c.js'].map(fail);

/** Each gate gives its replies in order and then repeats the last. One that is not listed passes. */
const SCENARIOS = [
  { name: 'a pass', tier: 'T2', replies: {}, rounds: 'review', passes: true },
  { name: 'a repair', tier: 'T2', replies: { review: [A, PASS] }, rounds: 'review review', passes: true },
  { name: 'the rounds run out', tier: 'T2', replies: { review: [A, B] }, rounds: 'review review', passes: false },
  { name: 'a rejection', tier: 'T2', replies: { review: ['VERDICT: reject'] }, rounds: 'review', passes: false },
  { name: 'no verdict', tier: 'T2', replies: { review: ['Hmm.'] }, rounds: 'review review', passes: false },
  {
    name: 'one finding is repaired only as often as the tier allows',
    tier: 'T2',
    edit: ['codeMaxRounds: 2, maxRepairAttempts: 1', 'codeMaxRounds: 3, maxRepairAttempts: 1'],
    replies: { review: [A] },
    rounds: 'review review',
    passes: false,
  },
  {
    name: 'a repair goes through both closing gates',
    tier: 'T3',
    replies: { review: [A, PASS] },
    rounds: 'requirements verification review verification review',
    passes: true,
  },
  {
    name: 'no repair starts that the verification could not check',
    tier: 'T3',
    replies: { verification: [A, B, PASS], review: [C] },
    rounds: 'requirements verification verification verification review',
    passes: false,
  },
  {
    name: 'a domain that asks for two rounds of requirements',
    tier: 'T3',
    edit: ['defaultDomain: general', 'defaultDomain: development'],
    replies: {},
    rounds: 'requirements requirements verification review',
    passes: true,
  },
];

async function setUp({ tier, edit, replies }) {
  const gates = ['requirements', 'verification', 'review'];
  const script = Object.fromEntries(gates.map((gate) => [gate, (replies[gate] ?? [PASS]).map((say) => ({ say }))]));
  const made = project({ attempt: RIGHT, repair: { append: { 'answer.txt': '!' } }, ...script });
  if (edit) {
    await made.cli('init');
    const levels = join(made.folder, '.tiergate/orchestration/levels.yaml');
    writeFileSync(levels, readFileSync(levels, 'utf8').replace(...edit));
  }
  const nextReply = (gate) => (script[gate].length > 1 ? script[gate].shift() : script[gate][0]).say;
  return { ...made, script, nextReply, text: `[${tier}] change the answer` };
}

async function startTask({ folder, text }, more) {
  const session = { workspace: findWorkspace({ cwd: folder }), host: 'pi', session: 'one', ...more };
  const send = (event) => submit(session, { call: `${Math.random()}`, ...event });
  const { task } = await send({ kind: 'prompt', text, from: 'person' });
  if (task.tier === 'T3') await send({ kind: 'answer', answer: { choice: 'confirm' }, via: 'host', shown: task });
  const write = async () => {
    const ruling = await send({ kind: 'write', paths: ['answer.txt'] });
    if (!ruling.objection && !ruling.awaitsRequirements) writeFileSync(join(folder, 'answer.txt'), `${Math.random()}`);
    return ruling;
  };
  return { session, send, write };
}

const DRIVERS = {
  /** A lead that does what each denial tells it. */
  async guard(made) {
    const { send, write } = await startTask(made, { howToRun: (gate) => `<${gate}>` });
    const round = async (gate) => {
      const id = `${Math.random()}`;
      await send({ kind: 'spawn', members: [{ name: id, work: gate }] });
      await send({ kind: 'report', by: { id }, report: parseReport(made.nextReply(gate)) });
    };
    if (made.text.includes('T3')) await round('requirements');
    while ((await write()).objection) await round('requirements');
    for (;;) {
      const { objection, task } = await send({ kind: 'finish' });
      if (!objection) return task.outcome === 'done';
      const gate = /<(\w+)>/.exec(objection.reason)?.[1];
      if (/Repair/.test(objection.reason)) await write();
      else if (gate) await round(gate);
    }
  },

  async run({ run, folder, text }) {
    if (text.includes('T3')) await answer(folder, text, 'confirm');
    return (await run(text)).task.status === 'applied';
  },

  /** The extension's own loop, with a script in the place of the Pi that it starts for each gate. */
  async pi(made) {
    const { session, send, write } = await startTask(made, { gatesRunBy: 'adapter' });
    const folder = scratch({
      'pi.cjs': `const fs = require('node:fs'), file = __dirname + '/script.json';
        const script = JSON.parse(fs.readFileSync(file)), prompt = fs.readFileSync(0, 'utf8');
        const moves = script[/in full/.test(prompt) ? 'requirements' : /acceptance/.test(prompt) ? 'verification' : 'review'];
        console.log((moves.length > 1 ? moves.shift() : moves[0]).say);
        fs.writeFileSync(file, JSON.stringify(script));`,
      'script.json': JSON.stringify(made.script),
    });
    const [own] = process.argv.splice(1, 1, join(folder, 'pi.cjs'));
    onTestFinished(() => void process.argv.splice(1, 1, own));
    const ctx = { cwd: made.folder, ui: { setStatus() {} }, modelRegistry: { getAvailable: () => [] } };
    const context = { request: made.text, requirements: new Map(), shown: new Map() };
    const { awaitsRequirements, setting, task } = await write();
    if (awaitsRequirements) await freezeRequirements(session, { ...setting, task }, context, ctx);
    do await write();
    while (/Repair/.test(await runGates(session, context, ctx)));
    return (await send({ kind: 'finish', final: true })).task.outcome === 'done';
  },
};

describe.each(Object.entries(DRIVERS))('%s', (_, drive) => {
  test.each(SCENARIOS)('$name', async (scenario) => {
    const made = await setUp(scenario);
    const passes = await drive(made);
    const rounds = ledger(made.folder, 'round').map(({ gate }) => gate);
    expect({ rounds: rounds.join(' '), passes }).toEqual({ rounds: scenario.rounds, passes: scenario.passes });
  });
});
