import type { KeyPath } from '../input/validate.js';
import type { Collection, Policy } from './policy.js';

export const SINGULAR = { domains: 'domain', roles: 'role', suites: 'suite', strategies: 'strategy' } as const;

export interface Reference {
  /** Where it is written, as a path into the policy. It starts with a collection and an id, or with `levels`. */
  path: KeyPath;
  collection: Collection;
  id: string;
}

function listed(path: KeyPath, collection: Collection, ids: readonly string[] = []): Reference[] {
  return ids.map((id, index) => ({ path: [...path, index], collection, id }));
}

/** Every place where the policy names a domain, role, suite or strategy. */
export function referencesOf({ levels, domains, roles, suites, strategies }: Policy): Reference[] {
  return [
    { path: ['levels', 'defaultDomain'], collection: 'domains', id: levels.defaultDomain },
    ...Object.entries(levels.targets).flatMap(([host, target]) =>
      listed(['levels', 'targets', host, 'domains'], 'domains', target.domains),
    ),
    ...Object.entries(domains).flatMap(([id, domain]): Reference[] => [
      { path: ['domains', id, 'strategy'], collection: 'strategies', id: domain.strategy },
      ...listed(['domains', id, 'roles'], 'roles', domain.roles),
    ]),
    ...Object.entries(strategies).flatMap(([id, { steps }]) =>
      steps.flatMap(({ role }, index): Reference[] =>
        role ? [{ path: ['strategies', id, 'steps', index, 'role'], collection: 'roles', id: role }] : [],
      ),
    ),
    ...Object.entries(roles).flatMap(([id, role]) => listed(['roles', id, 'suites'], 'suites', role.suites)),
    ...Object.entries(suites).flatMap(([id, suite]) => listed(['suites', id, 'includes'], 'suites', suite.includes)),
  ];
}
