export function count(value: number): string {
  return value.toLocaleString('en-US');
}

export function compact(value: number): string {
  return value.toLocaleString('en-US', { notation: 'compact', maximumSignificantDigits: 3 });
}

export function duration(ms: number): string {
  return ms < 1000 ? `${ms} ms` : `${(ms / 1000).toFixed(1)} s`;
}

export function when(at: number, locale: string, parts: 'day' | 'time' | 'both' = 'both'): string {
  const day = { month: 'short', day: 'numeric' } as const;
  const time = { hour: '2-digit', minute: '2-digit', hourCycle: 'h23' } as const;
  return new Date(at).toLocaleString(locale, { day, time, both: { year: 'numeric' as const, ...day, ...time } }[parts]);
}
