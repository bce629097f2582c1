import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { CURSOR_EVENTS } from '../../../src/hosts/cursor/hook.js';
import { writeFiles } from '../../support/cli.js';
import { type Driver, MEMBER_REPORT } from '../driver.js';
import type { World } from '../world.js';

// These hosts are never run. The events that their makers document go to the commands that `install` wrote, and each
// answer is obeyed as they document. Nobody is there to answer a question.

interface Documented {
  host: string;
  /** Every settings file that the host loads from a project. */
  files: string[];
  /** One of its events, from the name and fields that Claude Code would send. */
  event(name: string, fields: object, world: World): { hook_event_name: string };
  tools: { write(path, content): [string, object]; shell: string; delegate(agent, step): [string, object] };
  /** Why an answer stops a call, or holds a finish. */
  reason(answer): string | undefined;
}

function commandsFor({ files }: Documented, { top }: World, names: string[], tool?: string): string[] {
  return files
    .filter((file) => existsSync(join(top, file)))
    .map((file) => JSON.parse(readFileSync(join(top, file), 'utf8')).hooks)
    .flatMap((hooks) => [...new Set(names)].flatMap((name) => hooks[name] ?? []))
    .filter(({ matcher }) => !matcher || new RegExp(matcher).test(tool))
    .flatMap((entry) => (entry.hooks ?? [entry]).map(({ command }) => command));
}

function driverOf(host: Documented, installs = [host.host]): Driver {
  return {
    host: host.host,
    installs,
    // What is not committed is not in a worktree, so `install` is run there too.
    async afterInstall(world) {
      for (const id of world.top === world.project ? [] : installs) await world.tiergate(['install', id]);
    },
    async play(world, prompt, steps) {
      if (host.host !== 'copilot') world.env.CLAUDE_PROJECT_DIR = world.top;
      const played = { status: 0, stdout: '', stderr: '', told: '', members: 0 };
      const send = async (name: string, fields): Promise<string | undefined> => {
        const event = host.event(name, fields, world);
        const commands = commandsFor(host, world, [name, event.hook_event_name], fields.tool_name);
        const run = (command) => world.run('sh', ['-c', command], { from: world.top, input: JSON.stringify(event) });
        const endings = await Promise.all(commands.map(run));
        for (const { stdout, stderr } of endings) played.stdout += stdout + stderr;
        const reasons = endings.map(({ status, stdout, stderr }) =>
          status ? stderr : host.reason(JSON.parse(stdout || '{}')),
        );
        played.told += reasons.join('');
        return reasons.find(Boolean);
      };
      await send('UserPromptSubmit', { prompt });
      for (const [index, step] of steps.entries()) {
        if ('say' in step) {
          if (await send('Stop', { last_assistant_message: step.say })) continue;
          return played;
        }
        const agent = 'delegate' in step && `tiergate-${step.delegate}`;
        const [tool_name, tool_input] = agent
          ? host.tools.delegate(agent, step)
          : 'write' in step
            ? host.tools.write(step.write, step.content)
            : [host.tools.shell, { command: step.shell }];
        const call = { tool_name, tool_input, tool_use_id: `call-${index}` };
        if (await send('PreToolUse', call)) continue;
        if ('write' in step) writeFiles('/', { [step.write]: step.content });
        if ('shell' in step) await world.run('sh', ['-c', step.shell]);
        if (agent) {
          const member = { agent_id: `agent-${++played.members}`, agent_type: agent };
          await send('SubagentStop', { ...member, last_assistant_message: MEMBER_REPORT });
        }
        await send('PostToolUse', call);
      }
      await send('Stop', { last_assistant_message: 'Done.' });
      return played;
    },
  };
}

const CLAUDE_FILES = ['.claude/settings.json', '.claude/settings.local.json'];

const CLAUDE_CODE: Documented = {
  host: 'claude-code',
  files: CLAUDE_FILES,
  event: (hook_event_name, fields, { cwd }) => ({
    hook_event_name,
    session_id: 's',
    cwd,
    permission_mode: 'default',
    ...fields,
  }),
  tools: {
    write: (file_path, content) => ['Write', { file_path, content }],
    shell: 'Bash',
    delegate: (subagent_type, { title, prompt }) => ['Agent', { subagent_type, description: title, prompt }],
  },
  reason: (answer) => answer.reason ?? answer.hookSpecificOutput?.permissionDecisionReason,
};

const COPILOT: Documented = {
  host: 'copilot',
  files: ['.github/hooks/tiergate.json', ...CLAUDE_FILES],
  event: (hook_event_name, fields, { cwd }) => ({
    ...{ hook_event_name, session_id: 's', timestamp: new Date().toISOString(), cwd },
    ...{ ...fields, tool_use_id: undefined, agent_name: fields.agent_type },
    ...(hook_event_name === 'Stop' && { last_assistant_message: undefined }),
  }),
  tools: {
    write: (path, file_text) => ['Write', { path, file_text }],
    shell: 'Bash',
    delegate: (agent_type, { title, prompt }) => ['Agent', { agent_type, description: title, prompt }],
  },
  reason: (answer) => answer.reason ?? answer.permissionDecisionReason,
};

const CURSOR: Documented = {
  host: 'cursor',
  files: ['.cursor/hooks.json', ...CLAUDE_FILES],
  event: (name, { agent_id, agent_type, last_assistant_message, ...fields }, { top, cwd }) => ({
    hook_event_name: Object.keys(CURSOR_EVENTS).find((own) => CURSOR_EVENTS[own] === name),
    ...{ conversation_id: 's', cursor_version: '3.15.6', workspace_roots: [top], ...fields },
    ...(name.includes('Tool') && { cwd }),
    ...(name.includes('Stop') && { status: 'completed', loop_count: 0 }),
    ...(agent_id && { subagent_type: agent_type, summary: last_assistant_message, duration_ms: Date.now() }),
  }),
  tools: {
    ...CLAUDE_CODE.tools,
    shell: 'Shell',
    delegate: (...args) => ['Task', CLAUDE_CODE.tools.delegate(...args)[1]],
  },
  reason: (answer) => answer.followup_message ?? (answer.permission === 'deny' ? answer.agent_message : undefined),
};

export const documented = [
  driverOf(CLAUDE_CODE),
  ...[COPILOT, CURSOR].flatMap((host) =>
    [[host.host], ['claude-code'], ['claude-code', host.host]].map((installs) => driverOf(host, installs)),
  ),
];
