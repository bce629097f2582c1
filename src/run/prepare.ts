import { existsSync, realpathSync } from 'node:fs';
import { isAbsolute, join, relative, resolve } from 'node:path';
import { parseArgsStringToArgv } from 'string-argv';
import { validateTaskRow } from '../generated/run.js';
import { siteOf } from '../hosts/install/site.js';
import { guardFor } from '../hosts/install/unattended.js';
import { hostIds } from '../hosts/registry.js';
import { readPolicyFiles } from '../loading/files.js';
import { loadSnapshot } from '../loading/snapshot.js';
import { findDomain } from '../plan.js';
import { matchDomains } from '../planning/domains.js';
import { InputError } from '../problems.js';
import { loadSettings, type Settings } from '../recovery/files/settings.js';
import { fingerprint } from '../recovery/hash.js';
import { readJsonl } from '../storage/lines.js';
import { relativePath } from '../storage/paths.js';
import type { Workspace } from '../storage/workspace.js';
import type { Agent } from './agent.js';
import { type Choices, type RunSpec, storeFolder } from './checkpoints.js';
import type { ActiveRun, RunTask } from './job.js';
import type { TaskRow } from './run.schema.js';
import { forgetOuterGit, Trees } from './trees.js';

const MOST_TASKS = 10_000;

export async function readTasks(file: string): Promise<TaskRow[]> {
  const tasks: TaskRow[] = [];
  const ids = new Set<string>();
  for await (const { line, value } of readJsonl(file, validateTaskRow)) {
    if (tasks.push(value) > MOST_TASKS)
      throw new InputError({ file, line, cause: `more than the limit of ${MOST_TASKS} tasks` });
    if (ids.has(String(value.id))) throw new InputError({ file, line, cause: `the id "${value.id}" is used twice` });
    if (value.id !== undefined) ids.add(String(value.id));
  }
  if (tasks.length === 0) throw new InputError({ file, cause: 'holds no tasks' });
  return tasks;
}

/** Runs with the same `name` have the same id, so that giving a command again goes on with it. */
export function newSpec({ project }: Workspace, name: string, tasks: TaskRow[], choices: Choices): RunSpec {
  if (!existsSync(join(project, '.git'))) {
    throw new InputError({
      cause: 'each attempt works in a git worktree, and this is no git repository',
      remedy: 'Run "git init".',
    });
  }
  return {
    id: fingerprint(`${process.cwd()}\0${name}`),
    subfolder: relative(realpathSync(project), process.cwd()),
    tasks,
    choices,
  };
}

/** A program given by a relative path is found from where the user is, as a worktree may lack it. */
function located([program = '', ...args]: readonly string[], base: string): string[] {
  return [/[\\/]/.test(program) && !isAbsolute(program) ? resolve(base, program) : program, ...args];
}

function agentOf({ agent, command }: Choices, settings: Settings, project: string, cwd: string): Agent {
  const name = agent?.trim().toLowerCase() ?? '';
  const preset = hostIds('preset').includes(name) ? name : undefined;
  const line = command ?? (preset ? undefined : agent);
  if (line?.trim()) return { preset, command: located(parseArgsStringToArgv(line), cwd) };
  if (preset && preset !== settings.agent) return { preset };
  if (settings.agent || settings.command)
    return { preset: settings.agent, command: settings.command && located(settings.command, project) };
  const remedy = `Give --agent ${hostIds('preset').join('|')} or --agent "COMMAND", or set it in orchestration/recovery.yaml.`;
  throw new InputError({ cause: 'no agent is named', remedy });
}

function keyed({ id: runId, tasks, choices }: RunSpec, { policy, settings }: ActiveRun): RunTask[] {
  const repeats = new Map<string, number>();
  return tasks.map((task, at) => {
    const check = task.check ?? settings.check;
    if (!check?.trim())
      throw new InputError({ cause: `task ${at + 1} has no check`, remedy: 'Give one, such as --check "npm test".' });
    const name = [runId, task.id, task.text, task.check].join('\0');
    repeats.set(name, (repeats.get(name) ?? 0) + 1);
    return {
      ...task,
      check,
      domain: findDomain(policy, task.domain ?? choices.domain ?? matchDomains(policy, { text: task.text })[0]?.domain),
      key: fingerprint(`${name}\0${repeats.get(name)}`),
    };
  });
}

function policyFilesOf({ root, project }: Workspace): string[] {
  if (root === undefined) return [];
  return readPolicyFiles(root).map(({ path }) => relativePath(project, join(root, path)));
}

/** Settles every setting, and refuses a bad one, before anything is started. */
export async function prepareRun(
  workspace: Workspace,
  spec: RunSpec,
): Promise<{ run: ActiveRun; tasks: RunTask[]; warning?: string }> {
  const { id, subfolder, choices } = spec;
  const { project } = workspace;
  forgetOuterGit();
  const stored = loadSettings(workspace);
  const {
    check = stored.check,
    setup = stored.setup,
    copy = stored.copy,
    timeout = stored.timeouts.agent,
    limit,
  } = choices;
  const run: ActiveRun = {
    ...{ id, project, subfolder, workspace, limit },
    policy: (await loadSnapshot(workspace)).policy,
    trees: new Trees(project, storeFolder(workspace.localDir, id), id),
    policyFiles: policyFilesOf(workspace),
    settings: { ...stored, check, setup, copy, timeouts: { ...stored.timeouts, agent: timeout } },
    agent: agentOf(choices, stored, project, join(project, subfolder)),
    spent: 0,
    startedChecks: new Set(),
  };
  const tasks = keyed(spec, run);
  const { guardArgs, warning } = await guardFor(run.agent, { ...siteOf({}), workspace }, run.policy);
  run.agent.guardArgs = guardArgs;
  return { run, tasks, warning };
}
