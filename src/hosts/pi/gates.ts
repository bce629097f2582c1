import { execFile } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { ExtensionContext } from '@mariozechner/pi-coding-agent';
import type { JudgedCall } from '../../actions/action.js';
import { type GateBrief, gatePrompt } from '../../gates/prompt.js';
import { formatFindings, parseReport, type Report } from '../../gates/report.js';
import { cellOf, type StaffedGate, staffedGates } from '../../guard/cells.js';
import type { GuardEvent } from '../../guard/events.js';
import { nextGateStep, openGates } from '../../guard/gates.js';
import { askPerson, submitAsking } from '../../guard/session/ask.js';
import { memberEnv } from '../../guard/session/membership.js';
import { type Session, submit } from '../../guard/session/session.js';
import { shownChange } from '../../guard/session/shown-change.js';
import { readSession } from '../../guard/session/store.js';
import type { TaskState, WorkFile } from '../../guard/task.js';
import { type Policy, resolved } from '../../policy/policy.js';
import { MEBIBYTE } from '../../storage/text.js';
import { makeLocalDir } from '../../storage/workspace.js';
import type { Gear } from '../../tiers.js';
import { type HostModel, modelName, modelOfGear } from '../plugins/gear-models.js';
import { PI_TOOLS } from './tools.js';

const LONGEST_ROUND_MS = 20 * 60 * 1000;
const LONGEST_REQUIREMENTS = 20_000;

interface Due {
  policy: Policy;
  task: TaskState;
  open: StaffedGate;
  /** The gate's findings have not been repaired yet. */
  repairs?: boolean;
}

/** What the gates' members are told of the task. */
export interface GateContext {
  request: string;
  /** By task id, as the requirements gate froze them. */
  requirements: Map<string, string>;
  /** By task id and gate, the files as that gate's last verdict saw them. */
  shown: Map<string, WorkFile[]>;
  check?: GateBrief['check'];
  /** The lead's model before any change of gear. */
  usualModel?: HostModel;
}

/** The next gate that can run, if the task owes one. */
export async function dueGate(session: Session): Promise<Due | undefined> {
  const { task, setting } = await submit(session, { kind: 'look' });
  if (!task) return undefined;
  const { kind } = nextGateStep(setting, task);
  const [open] = openGates(setting, task);
  return open && kind !== 'escalate' ? { policy: setting.policy, task, open, repairs: kind === 'repair' } : undefined;
}

/** The policy's name is passed on as it is, as Pi also takes a pattern or a thinking level there. */
function modelOf({ models }: Policy, gear: Gear, brief: GateContext, ctx: ExtensionContext): string | undefined {
  const usual = brief.usualModel ?? ctx.model;
  const choices = usual && { usual, available: ctx.modelRegistry.getAvailable() };
  return models.hosts.pi?.[gear] ?? (choices && modelName(modelOfGear(models, 'pi', gear, choices, Date.now())));
}

function runPi(
  args: string[],
  prompt: string,
  env: NodeJS.ProcessEnv,
  { cwd, signal }: ExtensionContext,
): Promise<string> {
  // Pi is a script under Node, or else a program of its own.
  const script = process.argv.slice(1, 2).filter(existsSync);
  // The guard itself, or a provider, may have come from the command line.
  const loaded = process.argv.flatMap((arg, at, all) =>
    /^(?:-e|--extension)$/.test(arg) ? all.slice(at, at + 2) : /^(?:-a|--approve)$/.test(arg) ? [arg] : [],
  );
  const options = { cwd, signal, env: { ...process.env, ...env }, timeout: LONGEST_ROUND_MS, maxBuffer: 16 * MEBIBYTE };
  return new Promise((resolve, reject) => {
    const child = execFile(process.execPath, [...script, ...loaded, ...args], options, (error, stdout, stderr) =>
      error ? reject(new Error(stderr.trim().slice(-500) || 'it was stopped')) : resolve(stdout),
    );
    // A child that ends early closes its input; its exit reports why.
    child.stdin?.on('error', () => {}).end(prompt);
  });
}

function promptFor(
  { workspace }: Session,
  { policy, task, open: { gate, member } }: Due,
  context: GateContext,
): string {
  const { request, check, requirements, shown } = context;
  const seen = shown.get(`${task.id} ${gate}`);
  return gatePrompt({
    gate,
    rolePrompt: resolved(policy.roles, member.name).prompt,
    request,
    requirements: requirements.get(task.id),
    check,
    change: shownChange(workspace.localDir, task.files),
    earlier: seen && { findings: task.gates[gate].findings, change: shownChange(workspace.localDir, task.files, seen) },
  });
}

async function runRound(session: Session, due: Due, brief: GateContext, ctx: ExtensionContext): Promise<Report> {
  const { policy, task, open } = due;
  const { gate, member } = open;
  const id = randomUUID();
  const by = { id, role: member.name };
  const spawn: GuardEvent = { kind: 'spawn', call: id, members: [{ name: id, role: member.name, work: gate }] };
  // Work that has turned out to be T3 is confirmed before its first gate.
  const { objection } = await submitAsking(session, spawn, (ruling) => askPerson(ctx.ui, ruling.setting, ruling.task));
  if (objection) throw new Error(objection.reason);
  const transcript = join(makeLocalDir(session.workspace.localDir, 'transcripts'), `${task.id}-${id}.jsonl`);
  const model = modelOf(policy, member.gear, brief, ctx);
  const tools = member.toolPolicy.flatMap((capability) => PI_TOOLS[capability]).join(',');
  const args = ['--print', '--session', transcript, '--tools', tools, ...(model ? ['--model', model] : [])];
  ctx.ui.setStatus('tiergate', `${task.tier}: ${gate} running`);
  try {
    const text = await runPi(args, promptFor(session, due, brief), memberEnv(session, by), ctx);
    const report = parseReport(text);
    if (gate === 'requirements') brief.requirements.set(task.id, text.slice(0, LONGEST_REQUIREMENTS));
    if (report.verdict) brief.shown.set(`${task.id} ${gate}`, task.files);
    await submit(session, { kind: 'report', by, report, transcript });
    return report;
  } catch (error) {
    await submit(session, { kind: 'ran', call: id, failed: true });
    throw error;
  } finally {
    ctx.ui.setStatus('tiergate', task.tier);
  }
}

/** Runs the requirements gate, before the task's first change. Returns what the lead is told. */
export async function freezeRequirements(
  session: Session,
  { policy, task }: Omit<Due, 'open'>,
  brief: GateContext,
  ctx: ExtensionContext,
): Promise<string> {
  const [open] = staffedGates(cellOf({ policy }, task)) as [StaffedGate];
  let verdict: Report['verdict'];
  // The tier may ask for more than one round, even when the first passes.
  do ({ verdict } = await runRound(session, { policy, task, open }, brief, ctx));
  while (verdict === 'pass' && !readSession(session.workspace.localDir, session)?.task.gates.requirements.passed);
  const state =
    verdict === 'pass'
      ? 'the requirements are frozen. Work to them, and mend what you have done if it does not meet them.'
      : 'nothing changes until the requirements pass. Put what is open to the user, or settle it and try again.';
  return `Tiergate: ${state}\n${brief.requirements.get(task.id)}`;
}

/** Has a call reviewed before it runs. Returns what the lead is told if it does not pass. */
export async function reviewCall(
  session: Session,
  { policy, task }: Omit<Due, 'open'>,
  call: JudgedCall,
  brief: GateContext,
  ctx: ExtensionContext,
): Promise<string> {
  const open = staffedGates(cellOf({ policy }, task)).find(({ gate }) => gate === 'review') as StaffedGate;
  const request = `${brief.request}\n\nThe agent is about to make this call, which cannot be undone. Review it and what it runs, and do not run it:\n${JSON.stringify(call)}`;
  const { findings } = await runRound(session, { policy, task, open }, { ...brief, request, shown: new Map() }, ctx);
  return `Tiergate: this call did not pass its review. Mend these findings, or put them to the user:\n${formatFindings(findings)}`;
}

/** Runs the gates that are due, each in a Pi of its own, until one does not pass. Returns what the lead is told. */
export async function runGates(session: Session, brief: GateContext, ctx: ExtensionContext): Promise<string> {
  const results: string[] = [];
  for (let due = await dueGate(session); due; due = await dueGate(session)) {
    const { gate } = due.open;
    let report: Report;
    try {
      report = await runRound(session, due, brief, ctx);
    } catch (error) {
      return `The independent ${gate} could not run: ${(error as Error).message}\nTell the user that the change is unchecked.`;
    }
    results.push(`The independent ${gate}: ${report.verdict ?? 'no verdict'}.`, formatFindings(report.findings));
    const again = await dueGate(session);
    if (again ? !again.repairs : report.verdict === 'pass') continue;
    const next = again
      ? 'Repair these findings and nothing else; the check then runs again.'
      : 'No round is left. Give the user the open findings, and say that the work has not passed.';
    return [...results, next].filter(Boolean).join('\n');
  }
  return [...results, 'Change nothing more. Give the user your final answer.'].filter(Boolean).join('\n');
}
