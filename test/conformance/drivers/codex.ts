import { appendFileSync, existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { listHooks } from '../../../src/hosts/codex/hooks-list.js';
import { realHost } from '../driver.js';
import type { World } from '../world.js';

// Without the last line, the sandbox leaves empty folders such as `.git` in the machine's own /tmp.
const SETTINGS = `check_for_update_on_startup = false
allow_login_shell = false
analytics.enabled = false
feedback.enabled = false
features = { plugins = false, apps = false, daemon_auto_start = false }
otel = { exporter = "none", metrics_exporter = "none" }
sandbox_workspace_write.exclude_slash_tmp = true
`;

let calls = 0;

function reply(item: object) {
  const id = `resp_${++calls}`;
  const events = [
    { type: 'response.created', response: { id } },
    { type: 'response.output_item.done', item: { call_id: `call_${calls}`, ...item } },
    { type: 'response.completed', response: { id, usage: { input_tokens: 100, output_tokens: 5, total_tokens: 105 } } },
  ];
  return { raw: events.map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`) };
}

/** Current models call their tools from a script. */
export function script(tool: string, input: unknown) {
  const code = `text(await tools.${tool}(${JSON.stringify(input)}))`;
  return reply({ type: 'custom_tool_call', name: 'exec', namespace: 'functions', input: code });
}

export function teamCall(name: string, args: object) {
  return reply({ type: 'function_call', name, namespace: 'collaboration', arguments: JSON.stringify(args) });
}

export function configOf({ home }: World): string {
  return join(home, '.codex/config.toml');
}

/** What a person does in `/hooks`. */
export async function trustHooks(world: World): Promise<void> {
  for (const { key, currentHash } of await listHooks(world.cwd, world.env))
    appendFileSync(configOf(world), `hooks.state."${key}".trusted_hash = "${currentHash}"\n`);
}

export const codex = realHost({
  host: 'codex',
  setUp: (world) =>
    world.writeHome({
      '.codex/config.toml': `${SETTINGS}sandbox_workspace_write.writable_roots = ["${world.top}"]\nprojects."${world.project}".trust_level = "trusted"\n`,
    }),
  afterInstall: trustHooks,
  connect(world, url) {
    const others = readFileSync(configOf(world), 'utf8').replace(/^model_provider.*\n/gm, '');
    const provider = `model_providers.mock = { name = "mock", base_url = "${url}", wire_api = "responses" }`;
    world.writeHome({ '.codex/config.toml': `model_provider = "mock"\n${provider}\n${others}` });
  },
  command: (prompt, args) => ['codex', 'exec', '--json', '-s', 'workspace-write', '-m', 'gpt-6.2-sol', ...args, prompt],
  replies(step, { top }) {
    if ('shell' in step) return [script('exec_command', { cmd: step.shell })];
    if ('write' in step) {
      const lines = step.content.replace(/^(?=.|\n)/gm, '+');
      return [script('apply_patch', `*** Begin Patch\n*** Add File: ${step.write}\n${lines}*** End Patch`)];
    }
    // A model names only an agent type that it was offered.
    const agent_type = existsSync(join(top, '.codex/agents')) ? `tiergate-${step.delegate}` : undefined;
    const spawn = { task_name: step.title.replaceAll(' ', '_'), agent_type, message: step.prompt, fork_turns: 'none' };
    return [teamCall('spawn_agent', spawn), teamCall('wait_agent', { timeout_ms: 10_000 })];
  },
  speakerOf: ({ headers }) =>
    JSON.parse(headers['x-codex-turn-metadata']).thread_source === 'subagent' ? 'member' : 'lead',
});
