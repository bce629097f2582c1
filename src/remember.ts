const MOST_REMEMBERED = 2000;

/** Wraps a pure function of an object that never changes and a key, so that it runs once for each. */
export function remembered<Owner extends object, Value>(
  compute: (owner: Owner, key: string) => Value,
): (owner: Owner, key: string) => Value {
  const byOwner = new WeakMap<Owner, Map<string, Value>>();
  return (owner, key) => {
    let known = byOwner.get(owner);
    if (!known || known.size > MOST_REMEMBERED) {
      known = new Map();
      byOwner.set(owner, known);
    }
    if (!known.has(key)) known.set(key, compute(owner, key));
    return known.get(key) as Value;
  };
}
