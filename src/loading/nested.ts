import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { matchDomains, otherGuidance } from '../planning/domains.js';
import type { Policy } from '../policy/policy.js';
import { POLICY_FOLDER } from '../policy-folder.js';
import { findWorkspace, type Workspace } from '../storage/workspace.js';
import { GATES, recordOf, TIERS } from '../tiers.js';
import { loadSnapshot } from './snapshot.js';

/** The folders of the project that hold one of these files and have a policy other than the workspace's. */
export function nestedFolders({ project, root }: Workspace, paths: readonly string[]): string[] {
  const folders = new Set<string>();
  for (const path of paths.filter((each) => !/^(\/|\.\.\/|[a-z]:)/i.test(each)))
    for (const { index } of path.matchAll(/\//g)) folders.add(path.slice(0, index + 1));
  return [...folders].filter((folder) => {
    const home = resolve(project, folder);
    if (![join(home, POLICY_FOLDER), home].some((each) => existsSync(join(each, 'orchestration')))) return false;
    const found = findWorkspace({ cwd: home }).root;
    return found !== root && (found === join(home, POLICY_FOLDER) || found === home);
  });
}

function guidanceFor(policy: Policy, folder: string, paths: readonly string[]): string[] {
  const matches = matchDomains(policy, { text: '', paths: paths.filter((path) => path.startsWith(folder)) });
  const usual = { domain: policy.levels.defaultDomain, by: 'path' as const, entry: folder };
  return otherGuidance(policy, '', matches.length > 0 ? matches : [usual]).map((text) => `In ${folder}: ${text}`);
}

/**
 * The policy with what the nested policies above these files add: their path rules and words, their gates and their
 * guidance. A nested policy only adds, so that no folder can exempt itself.
 */
export async function withNestedPolicies(
  workspace: Workspace,
  policy: Policy,
  paths: readonly string[],
): Promise<Policy> {
  const nested = await Promise.all(
    nestedFolders(workspace, paths).map(async (folder) => {
      const snapshot = await loadSnapshot(findWorkspace({ cwd: join(workspace.project, folder) }));
      return { folder, inner: snapshot.policy };
    }),
  );
  if (nested.length === 0) return policy;
  const all = [policy, ...nested.map(({ inner }) => inner)];
  const tiers = recordOf(TIERS, (tier) => ({
    ...policy.levels.tiers[tier],
    gates: GATES.filter((gate) => all.some(({ levels }) => levels.tiers[tier].gates.includes(gate))),
  }));
  return {
    ...policy,
    levels: { ...policy.levels, tiers },
    grading: { ...policy.grading, nested: nested.map(({ folder, inner }) => ({ folder, rules: inner.grading })) },
    nestedGuidance: nested.flatMap(({ folder, inner }) => guidanceFor(inner, folder, paths)),
  };
}
