import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Ajv } from 'ajv';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { compose } from '../../src/compose.js';
import { exportDsh } from '../../src/hosts/dsh/export.js';
import { soundPolicy } from '../../src/loading/load.js';
import { REPO } from '../support/cli.js';
import { BASELINE, LEVELS, NEW_DOMAIN, policyFiles, rounds, set } from '../support/policy.js';

const HOST_SCHEMA = join(REPO, '../shared/reference/agent-teams.schema.json');
const EIGHT_DOMAINS = { 'domains/mobile.yaml': NEW_DOMAIN, [BASELINE]: set('domains.mobile', rounds('1/4/3/2')) };

function patchOf(changes?) {
  const { policy } = soundPolicy(policyFiles(changes));
  return parse(exportDsh(policy, compose(policy))[0].text);
}

const [{ id, config }] = patchOf();

test("the patch is valid by the host's schema", ({ skip }) => {
  skip(!existsSync(HOST_SCHEMA), 'the AgentTeams schema is not beside this checkout');
  const validate = new Ajv({ strict: false }).compile(JSON.parse(readFileSync(HOST_SCHEMA, 'utf8')));
  validate(structuredClone(config));
  expect(validate.errors).toBeNull();
});

test('the default policy makes 15 profiles that keep the rules which the host checks in code', () => {
  expect(id).toBe('agent-teams');
  expect(Object.keys(config.profiles)).toHaveLength(15);
  for (const { members, tasks = [], reviewPolicy } of Object.values(config.profiles)) {
    const names = members.map(({ name }) => name);
    expect(new Set(names).size).toBe(names.length);
    expect(names.length).toBeLessThanOrEqual(config.maxMembers);
    expect(reviewPolicy.requirementsMinRounds).toBeLessThanOrEqual(reviewPolicy.requirementsMaxRounds);
    for (const { assignee } of tasks) expect(names).toContain(assignee);
    for (const { tool_policy } of members.filter((member) => member.tool_policy)) {
      expect(config.toolPolicies).toHaveProperty([tool_policy]);
    }
  }
});

test('the light profile seeds plain work; heavy ones let the captain create the gates', () => {
  expect(config.profiles.light).toMatchObject({ taskPlanning: 'seed', reviewPolicy: rounds('1/1/1/1') });
  const heavy = config.profiles['development-t3'];
  expect(heavy).toMatchObject({ taskPlanning: 'captain', reviewPolicy: rounds('2/3/3/2') });
  expect(heavy.protocol.match(/kind "\w+"/g)).toEqual(
    ['requirements', 'implementation', 'verification', 'review'].map((kind) => `kind "${kind}"`),
  );
  const reviewer = heavy.members.find(({ name }) => name === 'reviewer');
  expect(config.toolPolicies[reviewer.tool_policy].deny).toEqual(['web_search', 'write', 'edit']);
});

test('too many domains is an error until some are selected', () => {
  expect(() => patchOf(EIGHT_DOMAINS)).toThrow('8 domains need 17 AgentTeams profiles, and the host allows 16');
  const [selected] = patchOf({ ...EIGHT_DOMAINS, [LEVELS]: set('targets', { dsh: { domains: ['mobile'] } }) });
  expect(Object.keys(selected.config.profiles)).toEqual(['light', 'mobile-t2', 'mobile-t3']);
});

test('what the host would reject late is refused now', () => {
  const captain = { 'roles/writer.yaml': set('id', 'Captain'), 'domains/writing.yaml': set('roles.2', 'Captain') };
  expect(() => patchOf(captain)).toThrow('keeps the name "captain"');
  const tools = { [LEVELS]: set('targets', { dsh: { tools: { write: ['run_code'] } } }) };
  expect(() => patchOf(tools)).toThrow('cannot deny "run_code"');
});

test("a template in a user's text is not left for the host to read as a variable", () => {
  const text = 'Keep {{ title }} and {{{raw}}}.';
  const [patch] = patchOf({
    'roles/generalist.yaml': [set('prompt', text), set('description', text)],
    'domains/general.yaml': [set('guidance', text), set('description', text)],
  });
  const { profiles } = patch.config;
  expect(profiles.light.members[0].executionPrompt).toBe('Keep { { title }} and { { {raw}}}.');
  expect(JSON.stringify(profiles)).not.toContain('{{');
});
