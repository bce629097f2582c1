import { InputError } from '../problems.js';

const HOUR_MS = 3_600_000;
const UNIT_MS: Record<string, number> = { h: HOUR_MS, d: 24 * HOUR_MS, w: 7 * 24 * HOUR_MS };

/** The start of a period, from a span back from `now` (`7d`) or an ISO date, which is UTC unless it names a zone. */
export function parseSince(text: string, now: number): number {
  const typed = text.normalize('NFKC').trim();
  const [, count, unit = ''] = /^(\d+) ?([hdw])$/i.exec(typed) ?? [];
  if (count) return Math.max(0, now - Number(count) * (UNIT_MS[unit.toLowerCase()] ?? 0));
  const [, day, time = '00:00', zone = 'Z'] =
    /^(\d{4}-\d\d-\d\d)(?:[T ]([\d:.]+)(Z|[+-]\d\d:\d\d)?)?$/i.exec(typed) ?? [];
  const at = Date.parse(`${day}T${time}${zone}`);
  // The engine reads 30 February as a day in March.
  if (!Number.isNaN(at) && new Date(`${day}`).toISOString().startsWith(`${day}`)) return Math.max(0, at);
  throw new InputError({
    cause: `--since cannot be "${text}"`,
    remedy: 'Give a date such as 2026-09-01, or a span such as 24h, 7d or 4w.',
  });
}
