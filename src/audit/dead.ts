import { reachable } from '../policy/graph.js';
import type { Collection, Policy, PolicySource } from '../policy/policy.js';
import { referencesOf, SINGULAR } from '../policy/references.js';

const LONGEST_CHAIN = 12;

export interface PolicyNode {
  kind: (typeof SINGULAR)[Collection];
  id: string;
  dead: boolean;
  uses: Set<PolicyNode>;
  usedBy: Set<PolicyNode>;
}

export interface Unreferenced {
  kind: PolicyNode['kind'];
  id: string;
  /** Relative to the policy root. */
  file: string;
  /** The dead entries that lead to this one, itself last. A cycle starts with an entry that comes again. */
  chain: string[];
}

/** Every domain, strategy, role and suite, in that order, with what it refers to. */
export function policyGraph(policy: Policy): (PolicyNode & { collection: Collection })[] {
  const nodes = (['domains', 'strategies', 'roles', 'suites'] as const).flatMap((collection) =>
    Object.keys(policy[collection]).map((id) => ({
      collection,
      kind: SINGULAR[collection],
      id,
      dead: true,
      uses: new Set<PolicyNode>(),
      usedBy: new Set<PolicyNode>(),
    })),
  );
  const byName = new Map(nodes.map((node) => [`${node.collection}/${node.id}`, node]));
  for (const { path, collection, id } of referencesOf(policy)) {
    const [from, to] = [byName.get(`${path[0]}/${path[1]}`), byName.get(`${collection}/${id}`)];
    if (!from || !to) continue;
    from.uses.add(to);
    to.usedBy.add(from);
  }
  const domains = nodes.filter(({ kind }) => kind === 'domain');
  for (const node of reachable<PolicyNode>(domains, ({ uses }) => uses)) node.dead = false;
  return nodes;
}

function chainTo(node: PolicyNode): string[] {
  const chain = [node];
  for (let [user] = node.usedBy; user && chain.length <= LONGEST_CHAIN; [user] = user.usedBy) {
    const closesCycle = chain.includes(user);
    chain.unshift(user);
    if (closesCycle) break;
  }
  return chain.map(({ kind, id }, index) => (index === 0 && chain.length > LONGEST_CHAIN ? '…' : `${kind} ${id}`));
}

/** The suites, roles and strategies that no domain reaches. */
export function findUnreferenced({ policy, locate }: PolicySource): Unreferenced[] {
  return policyGraph(policy)
    .filter(({ dead }) => dead)
    .map((node) => ({
      kind: node.kind,
      id: node.id,
      file: locate([node.collection, node.id]).file,
      chain: chainTo(node),
    }));
}

export interface RemovalOrder {
  /** Each comes after all that refer to it, so the policy loads wherever the removal stops. */
  free: Unreferenced[];
  /** Suites in or below a cycle. No order is safe for them until they refer to nothing. */
  tangled: Unreferenced[];
}

export function removalOrder(source: PolicySource): RemovalOrder {
  const dead = policyGraph(source.policy).filter((node) => node.dead);
  const left = new Map<PolicyNode, Unreferenced>(
    findUnreferenced(source).map((entry, index) => [dead[index] as PolicyNode, entry]),
  );
  const free: Unreferenced[] = [];
  const ready: PolicyNode[] = dead.filter(({ usedBy }) => usedBy.size === 0);
  for (const node of ready) {
    free.push(left.get(node) as Unreferenced);
    left.delete(node);
    for (const used of node.uses) {
      used.usedBy.delete(node);
      if (used.dead && used.usedBy.size === 0) ready.push(used);
    }
  }
  return { free, tangled: [...left.values()] };
}
