import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { memberEnv } from '../../src/guard/session/membership.js';
import { listSessions } from '../../src/guard/session/store.js';
import { findWorkspace } from '../../src/storage/workspace.js';
import { ledger, ledgerText } from '../guard/ledger.js';
import { FEATURE, HEAVY, LIGHT, MIGRATION } from '../guard/task.js';
import { CLI, commitAll, emptyEnv, git, scratch, tiergate } from '../support/cli.js';
import { hookCall } from '../support/in-process.js';
import { hasTerminal, inTerminal } from '../support/terminal.js';

function hookSession(host, files = {}, options = {}) {
  const project = scratch({ '.git/HEAD': '', ...files });
  let calls = 0;
  const eventOf = (name, fields) =>
    JSON.stringify({
      hook_event_name: name,
      session_id: '../s 1',
      transcript_path: '/t.jsonl',
      cwd: project,
      ...fields,
    });
  const send = async (name, fields) => {
    const env = { CLAUDE_PROJECT_DIR: project };
    const { stdout, stderr } = await hookCall(project, host, eventOf(name, fields), options, env);
    expect(stderr).toBeUndefined();
    return stdout ? JSON.parse(stdout) : undefined;
  };
  return {
    project,
    eventOf,
    send,
    prompt: (prompt, more) => send('UserPromptSubmit', { prompt, ...more }),
    tool: async (tool_name, tool_input, more) =>
      (await send('PreToolUse', { tool_name, tool_input, tool_use_id: `call-${++calls}`, ...more }))
        ?.hookSpecificOutput,
    ran: (tool_response = {}) => send('PostToolUse', { tool_use_id: `call-${calls}`, tool_response }),
  };
}

describe('claude-code', () => {
  test('a typo fix: one line for the user, the rules for the agent, silence for its tools, no text in the ledger', async () => {
    const hook = hookSession('claude-code');
    expect(await hook.prompt(`${LIGHT} zanzibar`)).toEqual({
      systemMessage: expect.stringMatching(/^Tiergate: T1: .*$/),
      hookSpecificOutput: { hookEventName: 'UserPromptSubmit', additionalContext: expect.stringContaining('Tier T1') },
    });
    expect([
      await hook.tool('Edit', { file_path: join(hook.project, 'README.md') }),
      await hook.ran(),
      await hook.send('Stop', {}),
    ]).toEqual([undefined, undefined, undefined]);
    expect(ledger(hook.project)).toMatchObject([{ v: 1, kind: 'start', transcript: '/t.jsonl' }, { kind: 'finish' }]);
    expect(ledgerText(hook.project)).not.toMatch(/zanzibar|typo|README/);
  });

  test('T3 asks until the very call is seen to run, wherever the agent has gone with cd', async () => {
    const hook = hookSession('claude-code');
    const edit = async (more) =>
      (await hook.tool('Write', { file_path: join(hook.project, MIGRATION) }, more))?.permissionDecision;
    await hook.prompt(LIGHT);
    expect([
      await edit({ permission_mode: 'bypassPermissions' }),
      await edit(),
      await edit({ cwd: scratch() }),
    ]).toEqual(['deny', 'ask', 'ask']);
    expect((await hook.ran()).hookSpecificOutput.additionalContext).toContain('Tier T3');
    await hook.prompt('<task-notification>done</task-notification>');
    expect(await edit()).toBeUndefined();
    expect((await hook.send('SessionStart', { source: 'compact' })).hookSpecificOutput.additionalContext).toContain(
      'tiergate-verifier',
    );
  });

  test('an unconfirmed task may read through MCP, and not act through it', async () => {
    const hook = hookSession('claude-code');
    await hook.prompt(HEAVY);
    expect(await hook.tool('mcp__cloud__listServices', {})).toBeUndefined();
    for (const name of ['roll_out', 'take_snapshot_and_tag', 'update_status', 'search_and_replace'])
      expect((await hook.tool(`mcp__cloud__${name}`, {})).permissionDecision).toBe('ask');
  });

  test('any remark on a plan belongs to the task that is being planned', async () => {
    const hook = hookSession('claude-code');
    await hook.prompt(HEAVY, { permission_mode: 'plan' });
    expect((await hook.prompt('mention it in the changelog', { permission_mode: 'plan' })).systemMessage).toContain(
      'still T3',
    );
  });

  test('a file that an MCP tool writes is graded', async () => {
    const hook = hookSession('claude-code');
    await hook.prompt(LIGHT);
    expect(await hook.tool('mcp__files__read_file', { path: MIGRATION })).toBeUndefined();
    expect((await hook.tool('mcp__files__write_file', { path: MIGRATION })).permissionDecision).toBe('ask');
  });

  test('a command that a person allowed confirms the task though it fails, and no other failure does', async () => {
    const hook = hookSession('claude-code');
    await hook.prompt(HEAVY);
    const afterFailure = async (error, tool_use_id) => {
      await hook.tool('Bash', { command: './ship.sh' }, { tool_use_id });
      await hook.send('PostToolUseFailure', { tool_use_id, error });
      return (await hook.tool('Bash', { command: './ship.sh' }))?.permissionDecision;
    };
    expect([
      await afterFailure('The user rejected it', 'a'),
      await afterFailure('Exit code 1\nno such host', 'b'),
    ]).toEqual(['ask', undefined]);
  });

  test("a member's process in a worktree joins the lead's task, and one in another project does not", async () => {
    const project = scratch();
    commitAll(project);
    const tree = join(scratch(), 'tree');
    git(project, 'worktree', 'add', '--detach', tree);
    const env = memberEnv({ host: 'pi', session: 'lead', workspace: findWorkspace({ cwd: project }) });
    for (const cwd of [tree, scratch()]) {
      const event = { hook_event_name: 'PreToolUse', session_id: 'member', cwd, tool_name: 'Write' };
      const input = JSON.stringify({ ...event, tool_input: { file_path: MIGRATION } });
      expect((await hookCall(cwd, 'claude-code', input, {}, env)).stdout).toContain('"ask"');
    }
    expect(ledger(project, 'objection')).toMatchObject([{ host: 'pi', session: 'lead' }]);
  });

  test('T2 ends after its review, which gets the slow model with no approval of the call', async () => {
    const hook = hookSession('claude-code');
    await hook.prompt(FEATURE);
    await hook.tool('Edit', { file_path: 'cart.js' });
    expect(await hook.send('Stop', {})).toEqual({
      decision: 'block',
      reason: expect.stringMatching(/^<INSTRUCTIONS>.*"tiergate-reviewer".*<\/INSTRUCTIONS>$/s),
    });
    const input = { subagent_type: 'general-purpose', description: 'Review the cart', prompt: 'p', model: 'haiku' };
    expect(await hook.tool('Agent', input)).toEqual({
      hookEventName: 'PreToolUse',
      updatedInput: { ...input, model: 'opus' },
    });
    await hook.ran({ status: 'async_launched', agentId: 'a1' });
    expect(await hook.send('Stop', { background_tasks: [{ type: 'subagent' }] })).toBeUndefined();
    await hook.send('SubagentStop', {
      agent_id: 'a1',
      agent_type: 'general-purpose',
      last_assistant_message: '- [low] x\nVERDICT: pass',
    });
    expect(await hook.send('Stop', { background_tasks: [{ type: 'shell' }] })).toEqual({
      systemMessage: expect.stringContaining('has passed its independent review'),
    });
    expect(ledger(hook.project).slice(-2)).toMatchObject([
      { kind: 'round', findings: { low: 1 } },
      { outcome: 'done' },
    ]);
    expect(await hook.tool('SendMessage', { to: 'a1' })).toBeUndefined();
    expect((await hook.tool('Agent', input)).permissionDecision).toBe('deny');
    expect((await hook.tool('Workflow', { script: '' })).permissionDecision).toBe('deny');
  });

  test('50 hooks at once, nested ones among them, lose no count', async () => {
    const hook = hookSession('claude-code');
    await hook.prompt(FEATURE);
    const outputs = await Promise.all(
      Array.from({ length: 50 }, (_, index) => {
        const [tool_name, tool_input] =
          index % 2 ? ['Agent', { description: 'Part' }] : ['Write', { file_path: `docs/${index}.md` }];
        const input = hook.eventOf('PreToolUse', {
          tool_name,
          tool_input,
          tool_use_id: `c${index}`,
          agent_id: index % 3 ? `a${index}` : undefined,
        });
        return new Promise((resolve) =>
          execFile(process.execPath, [CLI, 'hook', 'claude-code'], { env: emptyEnv(hook.project) }, (_error, stdout) =>
            resolve(stdout),
          ).stdin.end(input),
        );
      }),
    );
    expect(outputs.filter((output) => output.includes('"deny"'))).toHaveLength(22);
    expect([ledger(hook.project, 'spawn').length, ledger(hook.project, 'objection').length]).toEqual([3, 22]);
    expect(listSessions(join(hook.project, '.tiergate/state/local'))[0].task.files).toHaveLength(25);
  });

  test('a broken policy is named, and stops writes', async () => {
    const hook = hookSession('claude-code', { '.tiergate/orchestration/levels.yaml': 'tiers: [' });
    expect((await hook.prompt(LIGHT)).systemMessage).toMatch(/broken.*levels\.yaml:1/s);
    expect((await hook.tool('Write', { file_path: 'a.md' })).permissionDecision).toBe('deny');
    expect(await hook.tool('Bash', { command: 'cat a.md' })).toBeUndefined();
  });

  test('a guard that cannot run stops a tool call, and never a finish', async () => {
    const hook = hookSession('claude-code', { '.tiergate/state/local': 'a file in the way' });
    const call = (input) => tiergate(hook.project, ['hook', 'claude-code'], { input });
    expect(call('{"hook_event_name":')).toMatchObject({ status: 2, stderr: expect.stringContaining('not valid JSON') });
    expect(call(hook.eventOf('PreToolUse', {}))).toMatchObject({ stderr: expect.stringContaining('no tool_name') });
    expect(call(hook.eventOf('PreToolUse', { tool_name: 'Write', tool_input: { file_path: 'a' } })).status).toBe(2);
    expect(await hook.send('Stop', {})).toEqual({ systemMessage: expect.stringContaining('could not run') });
  });

  test('--watch says nothing, and records what it would have done', async () => {
    const hook = hookSession('claude-code', {}, { watch: true });
    expect([await hook.prompt(LIGHT), await hook.tool('Write', { file_path: MIGRATION })]).toEqual([
      undefined,
      undefined,
    ]);
    await hook.ran();
    expect(ledger(hook.project, 'confirmation')).toEqual([]);
    expect(ledger(hook.project, 'objection')).toMatchObject([{ answer: 'ask', watch: true, tier: 'T3' }]);
  });
});

describe('codex', () => {
  const patch = { command: `*** Begin Patch\n*** Update File: a.md\n*** Move to: ${MIGRATION}\n*** End Patch` };

  test.skipIf(!hasTerminal)('denies where it cannot ask, until a person confirms in a terminal', async () => {
    const hook = hookSession('codex');
    await hook.prompt(LIGHT);
    const denial = await hook.tool('apply_patch', patch);
    expect(denial.permissionDecision).toBe('deny');
    await hook.ran();
    expect(
      (await hook.tool('Bash', { command: `apply_patch <<'EOF'\n${patch.command}\nEOF` })).permissionDecision,
    ).toBe('deny');
    await inTerminal(hook.project, ['confirm', /confirm (\w+)"/.exec(denial.permissionDecisionReason)[1]], ['confirm']);
    await hook.prompt('继续');
    expect(await hook.tool('apply_patch', patch)).toBeUndefined();
  });

  test('counts rounds under the names that Codex gives its team tools', async () => {
    const hook = hookSession('codex');
    const stop = () =>
      hook.send('SubagentStop', {
        agent_id: 'u1',
        agent_type: 'default',
        last_assistant_message: 'VERDICT: needs_revision',
      });
    await hook.prompt(FEATURE);
    expect(
      await hook.tool('collaborationspawn_agent', { task_name: 'review_cart', message: 'Look at cart.js' }),
    ).toBeUndefined();
    await hook.prompt(HEAVY, { agent_id: 'u1' });
    await stop();
    expect(await hook.tool('collaborationfollowup_task', { target: '/root/review_cart' })).toBeUndefined();
    await stop();
    expect((await hook.tool('multi_agent_v1send_input', { target: 'u1' })).permissionDecisionReason).toContain(
      'Start no more of them',
    );
  });
});
