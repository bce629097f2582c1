import { expect, test } from 'vitest';
import { auditPolicy } from '../../src/audit/audit.js';
import { compose } from '../../src/compose.js';
import { soundPolicy } from '../../src/loading/load.js';
import { starterFiles } from '../../src/loading/starter.js';
import { renderComposition } from '../../src/report/composition.js';
import { verifyTiers } from '../../src/verify-tiers.js';
import { rulesWith } from '../grading/support.js';
import { scratch, tiergate } from '../support/cli.js';
import { policyFiles } from '../support/policy.js';

const source = soundPolicy(policyFiles());

test.each(Object.keys(source.policy.domains))('the files for %s alone verify, and none is unused', (domain) => {
  const alone = soundPolicy(starterFiles([domain]).filter(({ path }) => path.endsWith('.yaml')));
  const { levels, domains, baseline } = alone.policy;
  expect([levels.defaultDomain, ...Object.keys(domains), ...Object.keys(baseline.domains)]).toEqual([
    domain,
    domain,
    domain,
  ]);
  expect(verifyTiers(alone).findings).toEqual([]);
  expect(auditPolicy(alone)).toMatchObject({ unreferenced: [], notes: [] });
});

test('init takes several domains, and writes nothing for a misspelt one', () => {
  const folder = scratch();
  expect(tiergate(folder, ['init', '--domains', 'developmnt'])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('"development"'),
  });
  const { written, kept } = tiergate(folder, ['init', '--domains', 'Development，general development,', '--json']).json;
  expect([written.filter((path) => path.startsWith('domains/')), kept]).toEqual([
    ['domains/development.yaml', 'domains/general.yaml'],
    [],
  ]);
});

test('compose says the rounds in words, and none for a tier with no review', () => {
  const text = renderComposition(compose(source.policy));
  expect(text).toMatch(/T1\S* +no review\n/);
  expect(text).toContain('review in 1 to 2 rounds, with up to 1 repair of a finding');
  expect(text).toContain("requirementsMinRounds is the host's default");
});

test("switching off one's own keyword names its line", () => {
  expect(() => rulesWith({ team: 'T3:\n  acts: [frobnicate]\noff: [frobnicate]' })).toThrow(
    'Delete it from team.yaml:2',
  );
});
