import { type ComponentChild, h } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';

const MARGIN = { top: 10, right: 12, bottom: 22, left: 38 };

export interface Axis {
  from: number;
  to: number;
  ticks: number[];
  label: (value: number) => string;
}

/** From a value to its pixel. */
export interface Scales {
  x: (value: number) => number;
  y: (value: number) => number;
}

interface ChartProps {
  title: string;
  height: number;
  x: Axis;
  y: Axis;
  draw: (scales: Scales) => ComponentChild;
}

/** An axis from 0 with round ticks, which reaches at least `most`. */
export function roundAxis(most: number, label: Axis['label']): Axis {
  const rough = (most || 1) / 4;
  const unit = 10 ** Math.floor(Math.log10(rough));
  const step = unit * ([1, 2, 2.5, 5].find((factor) => factor * unit >= rough) ?? 10);
  const steps = Math.max(1, Math.ceil(most / step - 1e-9));
  return { from: 0, to: steps * step, ticks: Array.from({ length: steps + 1 }, (_, index) => index * step), label };
}

/** The path through points that are already in pixels. A point with `gap` starts a new stroke. */
export function line(points: readonly { x: number; y: number; gap?: boolean }[]): ComponentChild {
  const d = points.map(({ x, y, gap }, index) => `${index === 0 || gap ? `M${x},${y}` : ''}L${x},${y}`).join('');
  return h('path', { class: 'line', d });
}

/** Drawn at its real width, so that text keeps its size on a phone. */
export function Chart({ title, height, x, y, draw }: ChartProps): ComponentChild {
  const frame = useRef<HTMLDivElement>(null);
  const [width, setWidth] = useState(300);
  useLayoutEffect(() => {
    const observer = new ResizeObserver(([entry]) => setWidth(entry?.contentRect.width ?? 0));
    observer.observe(frame.current as HTMLDivElement);
    return () => observer.disconnect();
  }, []);
  const scale =
    ({ from, to }: Axis, start: number, end: number) =>
    (value: number): number =>
      start + (end - start) * (to > from ? (value - from) / (to - from) : 0.5);
  const scales = { x: scale(x, MARGIN.left, width - MARGIN.right), y: scale(y, height - MARGIN.bottom, MARGIN.top) };
  const anchor = (tick: number): string =>
    x.from === x.to ? 'middle' : tick === x.to ? 'end' : tick === x.from ? 'start' : 'middle';
  return h(
    'div',
    { class: 'chart', ref: frame },
    h(
      'svg',
      { width, height, role: 'img', 'aria-label': title },
      y.ticks.map((tick) => [
        h('line', { class: 'grid', x1: MARGIN.left, x2: width - MARGIN.right, y1: scales.y(tick), y2: scales.y(tick) }),
        h('text', { x: MARGIN.left - 6, y: scales.y(tick) + 4, 'text-anchor': 'end' }, y.label(tick)),
      ]),
      x.ticks.map((tick) =>
        h('text', { x: scales.x(tick), y: height - 4, 'text-anchor': anchor(tick) }, x.label(tick)),
      ),
      draw(scales),
    ),
  );
}
