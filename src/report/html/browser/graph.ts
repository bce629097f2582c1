import { type ComponentChild, h } from 'preact';
import { useMemo, useState } from 'preact/hooks';
import { type PolicyNode, policyGraph } from '../../../audit/dead.js';
import { reachable } from '../../../policy/graph.js';
import type { Policy } from '../../../policy/policy.js';
import { mean } from '../../../statistics.js';
import { el, type Props, place, scroller } from './parts.js';

const COLUMNS = ['strategy', 'domain', 'role', 'suite'] as const;
const DEAD_NAMED = 8;
const ROW_PX = 34;
/** Across the drawing, in percent. */
const [COLUMN_STEP, NODE_WIDTH] = [26, 17];

interface Spot {
  x: number;
  y: number;
}

/** Each column is centred, and sorted by where its users are so that few lines cross. The dead come last. */
function layOut(policy: Policy): { spots: Map<PolicyNode, Spot>; height: number } {
  const nodes = policyGraph(policy);
  const column = (kind: PolicyNode['kind']): PolicyNode[] => nodes.filter((node) => node.kind === kind);
  const rows = Math.max(...COLUMNS.map((kind) => column(kind).length));
  const spots = new Map<PolicyNode, Spot>();
  for (const kind of COLUMNS) {
    const pull = ({ uses, usedBy }: PolicyNode): number => {
      const ys = [...usedBy, ...uses].flatMap((neighbour) => spots.get(neighbour)?.y ?? []);
      return mean(ys);
    };
    const sorted = column(kind)
      .map((node) => ({ node, pull: pull(node) }))
      .sort((a, b) => Number(a.node.dead) - Number(b.node.dead) || a.pull - b.pull);
    for (const [row, { node }] of sorted.entries()) {
      spots.set(node, { x: COLUMNS.indexOf(kind) * COLUMN_STEP, y: ((row + 0.5) * rows * ROW_PX) / sorted.length });
    }
  }
  return { spots, height: rows * ROW_PX };
}

function curve(from: Spot, to: Spot): string {
  const [left, right] = from.x <= to.x ? [from, to] : [to, from];
  const start = left.x + NODE_WIDTH;
  if (left.x === right.x)
    return `M${start},${left.y} C${start + 5},${left.y} ${start + 5},${right.y} ${start},${right.y}`;
  const middle = (start + right.x) / 2;
  return `M${start},${left.y} C${middle},${left.y} ${middle},${right.y} ${right.x},${right.y}`;
}

const nameOf = ({ kind, id }: PolicyNode): string => `${kind} ${id}`;

export function Graph({ data: { policy, notes }, words }: Props): ComponentChild {
  const { spots, height } = useMemo(() => layOut(policy), [policy]);
  const [chosenName, setChosenName] = useState<string>();
  const nodes = [...spots.keys()];
  const chosen = nodes.filter((node) => nameOf(node) === chosenName);
  const [below, above] = [reachable(chosen, ({ uses }) => uses), reachable(chosen, ({ usedBy }) => usedBy)];
  const look = (dead: boolean, lit: boolean): string =>
    `${dead ? 'dead ' : ''}${chosen.length === 0 ? '' : lit ? 'lit' : 'dim'}`;

  const edges = [...spots].flatMap(([from, spot]) =>
    [...from.uses].map((to) =>
      h('path', { d: curve(spot, spots.get(to) ?? spot), class: look(from.dead, below.has(from) || above.has(to)) }),
    ),
  );
  const buttons = [...spots].map(([node, { x, y }]) =>
    h(
      'button',
      {
        class: `node ${look(node.dead, below.has(node) || above.has(node))}`,
        style: { left: `${x}%`, top: `${y}px`, width: `${NODE_WIDTH}%` },
        title: node.id,
        'aria-pressed': chosen.includes(node),
        onClick: () => setChosenName(chosen.includes(node) ? undefined : nameOf(node)),
      },
      el('span', '', node.id),
      node.dead && el('small', '', words.graph.dead),
    ),
  );
  const drawing = h(
    'div',
    { class: 'drawing', style: { height: `${height}px` } },
    h('svg', { viewBox: `0 0 100 ${height}`, preserveAspectRatio: 'none', 'aria-hidden': true }, edges),
    buttons,
  );
  const headings = COLUMNS.map((kind) => h('span', { style: { width: `${COLUMN_STEP}%` } }, words.graph.column[kind]));
  const list = (related: Set<PolicyNode>): string => [...related].map(({ id }) => id).join(words.comma) || '–';
  const dead = nodes.filter((node) => node.dead);
  const named = list(new Set(dead.slice(0, DEAD_NAMED))) + (dead.length > DEAD_NAMED ? '…' : '');
  return el(
    'div',
    'card',
    scroller(words.sections.graph.title, el('div', 'graph', el('div', 'columns', headings), drawing)),
    h(
      'p',
      { class: 'note', 'aria-live': 'polite' },
      chosen[0] ? words.graph.relations(chosen[0].id, list(chosen[0].uses), list(chosen[0].usedBy)) : words.graph.hint,
    ),
    dead.length > 0 &&
      el('p', 'advice warn', words.graph.prune(named), ' ', el('code', 'unbroken', 'tiergate audit --prune')),
    notes.length > 0 &&
      el(
        'details',
        'notes',
        el('summary', '', words.graph.notes(notes.length)),
        el(
          'ul',
          'findings',
          notes.map((each) => el('li', '', place(each), el('p', '', each.cause))),
        ),
      ),
  );
}
