/** Everything that `starts` lead to, themselves included. */
export function reachable<Node>(starts: Iterable<Node>, next: (node: Node) => Iterable<Node>): Set<Node> {
  const seen = new Set(starts);
  for (const node of seen) for (const neighbour of next(node)) seen.add(neighbour);
  return seen;
}

/** One cycle that `starts` lead to, as a path that ends where it began. Iterative, so depth is no limit. */
export function findCycle<Node>(starts: Iterable<Node>, next: (node: Node) => Iterable<Node>): Node[] | undefined {
  const finished = new Set<Node>();
  const path: Node[] = [];
  const onPath = new Set<Node>();
  const branches = [starts[Symbol.iterator]()];
  for (let branch = branches.at(-1); branch; branch = branches.at(-1)) {
    const step = branch.next();
    if (step.done) {
      branches.pop();
      const left = path.pop() as Node;
      onPath.delete(left);
      finished.add(left);
    } else if (onPath.has(step.value)) {
      return [...path.slice(path.indexOf(step.value)), step.value];
    } else if (!finished.has(step.value)) {
      path.push(step.value);
      onPath.add(step.value);
      branches.push(next(step.value)[Symbol.iterator]());
    }
  }
  return undefined;
}
