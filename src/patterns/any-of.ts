/** One pattern that matches what any of these does. Their own flags are dropped. */
export function anyOf(flags: string, ...patterns: RegExp[]): RegExp {
  return new RegExp(patterns.map(({ source }) => source).join('|'), flags);
}
