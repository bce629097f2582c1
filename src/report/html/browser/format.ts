import { usd } from '../../../format.js';
import { type Spend, tokensOf } from '../../../routing/spend.js';

export function count(value: number): string {
  return value.toLocaleString('en-US');
}

export function compact(value: number): string {
  return value.toLocaleString('en-US', { notation: 'compact', maximumSignificantDigits: 3 });
}

/** As `runs` marks them: ≥ if some calls have no price, and ~ if some tokens were estimated. */
export function cost(spend: Spend | undefined): string {
  if (!spend || spend.unpricedCalls === spend.calls) return '–';
  return `${spend.unpricedCalls > 0 ? '≥ ' : ''}${usd(spend.usd)}`;
}

export function tokens(spend: Spend | undefined): string {
  const total = spend ? tokensOf(spend.usage) : 0;
  return total > 0 ? `${spend?.estimatedCalls ? '~' : ''}${compact(total)}` : '–';
}

export function duration(ms: number): string {
  return ms < 1000 ? `${ms} ms` : `${(ms / 1000).toFixed(1)} s`;
}

export function when(at: number, locale: string, parts: 'day' | 'time' | 'both' = 'both'): string {
  const day = { month: 'short', day: 'numeric' } as const;
  const time = { hour: '2-digit', minute: '2-digit', hourCycle: 'h23' } as const;
  return new Date(at).toLocaleString(locale, { day, time, both: { year: 'numeric' as const, ...day, ...time } }[parts]);
}
