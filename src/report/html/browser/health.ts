import type { RecentCalls } from '../recent-calls.js';
import type { Counts } from '../router-health.js';
import type { Tone } from './parts.js';

export const FIGURES = ['fast', 'escalation', 'degradation'] as const;
export type Figure = (typeof FIGURES)[number];

interface Band {
  of: (counts: Counts) => [part: number, whole: number];
  low: number;
  high: number;
  /** A level worth a line: the aim, or the point of alarm. */
  mark?: number;
  /** The least that the chart's axis reaches. */
  axis: number;
}

const CHANGE_MODEL_ABOVE = 0.1;
/** With fewer calls, one of them moves a figure across its band. */
const FEWEST_CALLS = 20;

export const BANDS: Record<Figure, Band> = {
  fast: { of: ({ fast, routed }) => [fast, routed], low: 0.5, high: 1, mark: 0.7, axis: 1 },
  escalation: { of: ({ escalated, chosenFast }) => [escalated, chosenFast], low: 0.15, high: 0.25, axis: 0.4 },
  degradation: {
    of: ({ degraded, attempted }) => [degraded, attempted],
    low: 0,
    high: 0.05,
    mark: CHANGE_MODEL_ABOVE,
    axis: 0.15,
  },
};

export type State = 'few' | 'inside' | 'below' | 'above' | 'far-above';

export function shareOf(figure: Figure, counts: Counts): number | undefined {
  const [part, whole] = BANDS[figure].of(counts);
  return whole > 0 ? part / whole : undefined;
}

/** For calls of which some failed. A few are no outage: a prompt may be too long, or a budget used up. */
export function failureTone({ failed, calls }: RecentCalls): Tone {
  return failed / calls > BANDS.degradation.high ? 'bad' : 'warn';
}

export function readingOf(figure: Figure, counts: Counts): { state: State; tone: Tone } {
  const { of, low, high } = BANDS[figure];
  const [part, whole] = of(counts);
  if (whole < FEWEST_CALLS) return { state: 'few', tone: 'quiet' };
  const share = part / whole;
  if (figure === 'degradation' && share > CHANGE_MODEL_ABOVE) return { state: 'far-above', tone: 'bad' };
  if (share < low) return { state: 'below', tone: 'warn' };
  return share > high ? { state: 'above', tone: 'warn' } : { state: 'inside', tone: 'good' };
}
