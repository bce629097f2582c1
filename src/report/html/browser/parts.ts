import { type ComponentChild, type ComponentChildren, h, type VNode } from 'preact';
import type { Findings } from '../../../catches/findings.js';
import { type Gate, type ReviewPolicy, SEVERITIES, type Tier } from '../../../tiers.js';
import type { PageContent, PageData } from '../data.js';
import type { Words } from './words/en.js';

export interface Props {
  data: PageData;
  words: Words;
  /** Present when a gateway serves the page. */
  live?: PageContent['live'] & { cutOff?: boolean };
}

export type Tone = 'good' | 'warn' | 'bad' | 'quiet';

/** An element with a class, which is most of them. Strings become text nodes, never markup. */
export function el(tag: string, className: string, ...children: ComponentChildren[]): VNode {
  return h(tag, { class: className || undefined }, ...children) as VNode;
}

export function badge(tone: Tone, text: string): VNode {
  return el('span', `badge ${tone}`, text);
}

export function tierTag(tier: Tier): VNode {
  return el('span', `tier ${tier}`, tier);
}

export function note(...sentences: (string | false | undefined)[]): VNode {
  return el('p', 'note', sentences.filter(Boolean).join(' '));
}

export function warning(tone: Tone, ...children: ComponentChildren[]): VNode {
  return h('div', { class: `advice ${tone}`, role: 'alert' }, ...children) as VNode;
}

export function folded(summary: string, content: ComponentChild): VNode {
  return el('details', '', el('summary', '', summary), content);
}

/** The first `unfolded` items, with the rest a click away. */
export function foldedList(look: string, items: ComponentChild[], unfolded: number, words: Words): ComponentChild {
  const rest = items.slice(unfolded);
  return [
    el('ul', look, items.slice(0, unfolded)),
    rest.length > 0 && folded(words.more(rest.length), el('ul', look, rest)),
  ];
}

/** Makes a handler for the events of a field. */
export function onTyping(take: (value: string) => void): (event: Event) => void {
  return ({ currentTarget }) => take((currentTarget as HTMLInputElement).value);
}

/** What a part with no data shows: the command that fills it. */
export function empty(text: string, ...commands: string[]): VNode {
  return el(
    'div',
    'empty',
    el('p', '', text),
    commands.map((command) => el('code', '', `tiergate ${command}`)),
  );
}

/** Wide content scrolls by itself, by keyboard too, so that the page never does. */
export function scroller(label: string, content: ComponentChild): VNode {
  return h('div', { class: 'scroller', role: 'group', 'aria-label': label, tabIndex: 0 }, content) as VNode;
}

/** The first cell of each row is its heading. `numeric` are the columns to align right. */
export function table(
  label: string,
  headings: readonly ComponentChild[],
  rows: readonly ComponentChild[][],
  numeric: readonly number[] = [],
): VNode {
  const cell = (
    tag: 'th' | 'td',
    scope: 'col' | 'row' | undefined,
    content: ComponentChild,
    column: number,
  ): ComponentChild => {
    // On a phone a wide table becomes cards, whose cells carry their own headings.
    const label = tag === 'td' && typeof headings[column] === 'string' ? headings[column] : undefined;
    return h(tag, { scope, class: numeric.includes(column) ? 'number' : undefined, 'data-label': label }, content);
  };
  const head = el(
    'tr',
    '',
    headings.map((heading, column) => cell('th', 'col', heading, column)),
  );
  const body = rows.map((row) =>
    el(
      'tr',
      '',
      row.map((content, column) =>
        column === 0 ? cell('th', 'row', content, 0) : cell('td', undefined, content, column),
      ),
    ),
  );
  return scroller(label, el('table', '', el('thead', '', head), el('tbody', '', body)));
}

export function findingsText(findings: Findings, words: Words): string {
  return SEVERITIES.filter((severity) => findings[severity] > 0)
    .map((severity) => `${findings[severity]} ${words.severity[severity]}`)
    .reverse()
    .join(words.comma);
}

export function gatesText(gates: readonly Gate[], words: Words): string {
  return gates.map((gate) => words.kind[gate]).join(words.comma) || words.noGates;
}

/** Only the rounds that these gates use. */
export function roundsText(rounds: ReviewPolicy, gates: readonly Gate[], words: Words): string {
  const parts = [words.rounds.ofWork(rounds), gates.includes('requirements') && words.rounds.ofRequirements(rounds)];
  return parts.filter(Boolean).join(words.comma);
}

export function place({ file, line }: { file?: string; line?: number }): VNode {
  return el('code', 'place', line ? `${file}:${line}` : file);
}

/** A horizontal bar in parts, each a share of its whole width. */
export function bar(parts: readonly { share: number; tone: string }[]): ComponentChild {
  const drawn = parts
    .filter(({ share }) => share > 0)
    .map(({ share, tone }) => h('i', { class: tone, style: { width: `${share * 100}%` } }));
  return h('span', { class: 'bar', 'aria-hidden': true }, drawn);
}
