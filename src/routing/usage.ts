/** Token counts. The first four are disjoint: `input` is the part of the prompt that the cache neither served nor stored. */
export interface Usage {
  input: number;
  output: number;
  cacheRead: number;
  cacheWrite: number;
  /** The part of `cacheWrite` that is kept for an hour, at a higher price. */
  cacheWriteHourly?: number;
}

export const NO_USAGE: Usage = { input: 0, output: 0, cacheRead: 0, cacheWrite: 0 };

export function addUsage(a: Usage, b: Usage): Usage {
  const hourly = (a.cacheWriteHourly ?? 0) + (b.cacheWriteHourly ?? 0);
  const sum: Usage = {
    input: a.input + b.input,
    output: a.output + b.output,
    cacheRead: a.cacheRead + b.cacheRead,
    cacheWrite: a.cacheWrite + b.cacheWrite,
  };
  if (hourly > 0) sum.cacheWriteHourly = hourly;
  return sum;
}
