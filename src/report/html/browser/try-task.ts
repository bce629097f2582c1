import { type ComponentChild, h } from 'preact';
import { useState } from 'preact/hooks';
import type { Hit, Span } from '../../../grading/task.js';
import { type Plan, planTask } from '../../../plan.js';
import { isGate } from '../../../planning/steps.js';
import { el, note, type Props, tierTag } from './parts.js';
import type { Words } from './words/en.js';

const LONGEST_TASK = 20_000;
const MOST_HITS = 12;

/** The text with its hits and negations marked. Of marks that overlap, the first and longest is drawn. */
function marked(text: string, hits: readonly Hit[]): ComponentChild[] {
  const marks = hits
    .flatMap((hit): (Span & { look: string })[] => [
      { ...hit, look: hit.negatedBy ? `${hit.tier} negated` : hit.tier },
      ...(hit.negatedBy ? [{ ...hit.negatedBy, look: 'negation' }] : []),
    ])
    .filter((mark) => text.slice(mark.start, mark.end) === mark.text)
    .sort((a, b) => a.start - b.start || b.end - a.end);
  let done = 0;
  const pieces = marks.flatMap(({ start, end, look }) => {
    if (start < done) return [];
    const before = text.slice(done, start);
    done = end;
    return [before, el('mark', look, text.slice(start, end))];
  });
  return [...pieces, text.slice(done)];
}

function hitLine({ tier, text, pack, negatedBy, mentionedIn }: Hit, { tryTask }: Words): ComponentChild {
  const fate = negatedBy
    ? tryTask.negatedBy(negatedBy.text)
    : mentionedIn
      ? tryTask.mentionedIn(mentionedIn.text)
      : tryTask.foundIn(pack);
  return el('li', '', tierTag(tier), el('b', '', text), el('span', 'muted', fate));
}

function planView(plan: Plan, work: string, words: Words): ComponentChild {
  const { tryTask } = words;
  const steps = plan.tasks.map(({ kind, assignee, subject }) => {
    const member = plan.members.find(({ name }) => name === assignee);
    const staff = member && `${words.gear[member.gear]} · ${member.model}`;
    return el(
      'li',
      isGate(kind) ? 'gate' : '',
      el('b', '', words.kind[kind]),
      el('span', 'muted', ` ${assignee} · ${staff}`),
      el('p', '', subject),
    );
  });
  // The page grades only requests, so it has no words for how finished work settles.
  const reasons: Record<string, string> = tryTask.basis;
  return [
    el(
      'div',
      'verdict',
      h('strong', { id: 'tier', class: `tier large ${plan.tier}` }, plan.tier),
      el('div', '', el('p', '', reasons[plan.grade.basis] ?? ''), note(`${plan.tier}: ${work}`)),
    ),
    el('ol', 'steps', steps),
    note(
      plan.gates.length > 0 ? tryTask.rounds(plan.reviewPolicy) : tryTask.noReview,
      plan.needsConfirmation && ` ${tryTask.confirm}`,
    ),
  ];
}

export function TryTask({ data: { policy }, words }: Props): ComponentChild {
  const { tryTask } = words;
  const [typed, setTyped] = useState<string>();
  const [chosen, setChosen] = useState('');
  const text = typed ?? tryTask.examples[0] ?? '';
  const domain = Object.hasOwn(policy.domains, chosen) ? chosen : policy.levels.defaultDomain;
  const plan = text.trim() && text.length <= LONGEST_TASK ? planTask(policy, { text }, domain) : undefined;
  const typedIn = ({ currentTarget }: Event): string => (currentTarget as HTMLInputElement).value;
  const hits = plan?.grade.hits ?? [];
  return el(
    'div',
    'card split',
    el(
      'div',
      'stack',
      h('textarea', {
        id: 'task',
        rows: 2,
        value: text,
        'aria-label': tryTask.task,
        spellcheck: false,
        onInput: (event: Event) => setTyped(typedIn(event)),
      }),
      el(
        'div',
        'choices',
        h(
          'select',
          { value: domain, 'aria-label': words.matrix.domain, onChange: (event: Event) => setChosen(typedIn(event)) },
          Object.keys(policy.domains).map((id) => h('option', { value: id }, id)),
        ),
        tryTask.examples.slice(1).map((example) => h('button', { onClick: () => setTyped(example) }, example)),
      ),
      hits.length > 0 && [
        el('p', 'marked', marked(text, hits)),
        el(
          'ul',
          'hits',
          hits.slice(0, MOST_HITS).map((hit) => hitLine(hit, words)),
        ),
      ],
    ),
    h(
      'div',
      { class: 'stack', 'aria-live': 'polite' },
      plan
        ? planView(plan, policy.levels.tiers[plan.tier].work, words)
        : note(text.trim() ? tryTask.tooLong(LONGEST_TASK) : tryTask.blank),
    ),
  );
}
