import { type ComponentChild, h } from 'preact';
import { useEffect, useRef } from 'preact/hooks';
import { decidingHit } from '../../../grading/deciding-hit.js';
import { type Grade, type Hit, sourceOf } from '../../../grading/task.js';
import { TIERS } from '../../../tiers.js';
import { markText, NEGATION } from '../../marks.js';
import { el, foldedList, tierTag } from './parts.js';
import type { Words } from './words/en.js';

const HITS_UNFOLDED = 6;

/** Each character takes the colour of its heaviest hit, as under `grade`. */
function marked(text: string, hits: readonly Hit[], decider: Hit | undefined): ComponentChild[] {
  const marks = markText(text, hits);
  const pieces: ComponentChild[] = [];
  for (let start = 0, end = 1; start < text.length; end++) {
    const mark = marks[start] ?? 0;
    if (marks[end] === mark) continue;
    const covers = (hit: Hit): boolean => sourceOf(hit) === 'words' && hit.start < end && start < hit.end;
    const tier = TIERS[mark];
    const isLive = mark > 0 && hits.some((hit) => hit.tier === tier && !hit.negatedBy && covers(hit));
    const look = mark === NEGATION ? 'negation' : isLive ? tier : `${tier} negated`;
    const piece = text.slice(start, end);
    pieces.push(mark > 0 ? el('mark', decider && covers(decider) ? `${look} decides` : `${look}`, piece) : piece);
    start = end;
  }
  return pieces;
}

function hitLine(hit: Hit, decides: boolean, { tryTask }: Words): ComponentChild {
  const { tier, text, pack, rule, negatedBy, mentionedIn } = hit;
  const origin = sourceOf(hit) === 'words' ? tryTask.foundIn(pack) : tryTask.matches(rule);
  const fate = negatedBy ? tryTask.negatedBy(negatedBy.text) : mentionedIn && tryTask.mentionedIn(mentionedIn.text);
  return el(
    'li',
    '',
    tierTag(tier),
    el('span', '', el('b', '', text), ' ', el('span', 'muted', decides && tryTask.decides, fate ?? origin)),
  );
}

/** The request with its hits marked and the deciding one in view, then each distinct hit, the weightiest first. */
export function Hits({ text, grade, words }: { text: string; grade: Grade; words: Words }): ComponentChild {
  const { hits } = grade;
  const decider = decidingHit(grade);
  const box = useRef<HTMLParagraphElement>(null);
  useEffect(() => {
    const mark = box.current?.querySelector<HTMLElement>('.decides');
    box.current?.scrollTo({ top: (mark?.offsetTop ?? 0) - box.current.clientHeight / 2 });
  }, [text]);
  const sorted = hits.toSorted((a, b) => Number(b === decider) - Number(a === decider) || b.tier.localeCompare(a.tier));
  const distinct = new Map<string, Hit>();
  for (const hit of sorted) {
    const key = [hit.tier, hit.text.toLowerCase(), !hit.negatedBy, !hit.mentionedIn].join();
    if (!distinct.has(key)) distinct.set(key, hit);
  }
  const lines = [...distinct.values()].map((hit) => hitLine(hit, hit === decider, words));
  return [
    hits.some((hit) => sourceOf(hit) === 'words') &&
      h('p', { class: 'marked', ref: box, tabIndex: 0 }, marked(text, hits, decider)),
    foldedList('hits', lines, HITS_UNFOLDED, words),
  ];
}
