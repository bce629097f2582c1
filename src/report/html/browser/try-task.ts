import { type ComponentChild, h } from 'preact';
import { useState } from 'preact/hooks';
import { judgeCall } from '../../../actions/judge.js';
import { type Grade, gradeTask } from '../../../grading/grade.js';
import { type Plan, planTask } from '../../../plan.js';
import { isGate } from '../../../planning/steps.js';
import type { Policy } from '../../../policy/policy.js';
import { Hits } from './hits.js';
import { badge, el, note, onTyping, type Props, roundsText } from './parts.js';
import type { Words } from './words/en.js';

const LONGEST_TASK = 20_000;
/** A copied path often has quotes round it, which a shell would take off before `grade` saw them. */
const QUOTED = /^\s*["'`“](.+)["'`”]\s*$/;
const ACTION_TONES = { pass: 'good', save: 'good', ship: 'warn', ask: 'warn', deny: 'bad' } as const;
const BLANK = { text: '', path: '', command: '' };

type Typed = typeof BLANK;

interface Tried {
  grade: Grade;
  /** An action owes no gates by itself, so the plan is that of the request and the file alone. */
  plan?: Plan;
}

function tryTyped(policy: Policy, { text, path, command }: Typed, domain: string | undefined): Tried {
  const [paths, commands] = [path.replace(QUOTED, '$1'), command].map((each) => (each.trim() ? [each.trim()] : []));
  return {
    grade: gradeTask(policy.grading, { text, paths, commands }),
    plan: (text + path).trim() ? planTask(policy, { text, paths }, domain) : undefined,
  };
}

function actionView(policy: Policy, command: string, { tryTask }: Words): ComponentChild {
  const actions = judgeCall(policy.grading, { command });
  const lines = actions.map(({ rule, asks, harm }) =>
    el(
      'li',
      '',
      badge(ACTION_TONES[rule], rule),
      el('div', '', el('p', '', tryTask.rules[rule], rule === 'ship' && asks && tryTask.thenAsks), note(harm)),
    ),
  );
  return [
    h(
      'ul',
      { class: 'hits', id: 'actions' },
      lines.length > 0 ? lines : el('li', '', badge('good', 'pass'), tryTask.rules.pass),
    ),
    note(tryTask.textAlone),
  ];
}

function planView(plan: Plan, words: Words): ComponentChild {
  const { tryTask } = words;
  const steps = plan.tasks.map(({ kind, assignee, subject }) => {
    const member = plan.members.find(({ name }) => name === assignee);
    const staff = member && `${words.gear[member.gear]} ${member.model}`;
    return el(
      'li',
      isGate(kind) ? 'gate' : '',
      el('b', '', words.kind[kind]),
      el('span', 'muted', ` ${assignee} · ${staff}`),
      el('p', '', subject),
    );
  });
  return [
    el('h3', '', tryTask.plan(plan.tier, plan.domain)),
    el('ol', 'steps', steps),
    note(
      plan.gates.length > 0 ? tryTask.rounds(roundsText(plan.reviewPolicy, plan.gates, words)) : tryTask.noReview,
      plan.needsConfirmation && tryTask.confirm,
      tryTask.settles,
    ),
  ];
}

function resultView(policy: Policy, { grade, plan }: Tried, command: string, words: Words): ComponentChild {
  const { work } = policy.levels.tiers[grade.tier];
  return [
    el(
      'div',
      'verdict',
      h('strong', { id: 'tier', class: `tier large ${grade.tier}` }, grade.tier),
      el('div', '', h('p', { id: 'reason' }, words.tryTask.reason(grade)), note(words.tierWork[work] ?? work)),
    ),
    command.trim() && actionView(policy, command, words),
    plan && planView(plan, words),
  ];
}

export function TryTask({ data: { policy }, words }: Props): ComponentChild {
  const { tryTask } = words;
  const [edited, setEdited] = useState<Typed>();
  const [chosen, setChosen] = useState('');
  const typed = edited ?? { ...BLANK, text: tryTask.firstExample };
  const { text, path, command } = typed;
  const all = text + path + command;
  const domain = Object.hasOwn(policy.domains, chosen) ? chosen : undefined;
  const tried = all.trim() && all.length <= LONGEST_TASK ? tryTyped(policy, typed, domain) : undefined;
  const field = (tag: 'textarea' | 'input', id: string, name: keyof Typed): ComponentChild =>
    el(
      'label',
      'field',
      el('span', 'label', tryTask.fields[name]),
      h(tag as string, {
        id,
        value: typed[name],
        spellcheck: false,
        autocapitalize: 'off',
        // The opening example is no part of a path or a command that the reader tries.
        onInput: onTyping((value) => setEdited({ ...(edited ?? BLANK), [name]: value })),
      }),
    );
  const examples = tryTask.examples.map((example) =>
    h('button', { onClick: () => setEdited({ ...BLANK, ...example }) }, Object.values(example)),
  );
  return el(
    'div',
    'card split',
    el(
      'div',
      'stack',
      field('textarea', 'task', 'text'),
      el('div', 'pair', field('input', 'path', 'path'), field('input', 'command', 'command')),
      el(
        'div',
        'choices',
        h(
          'select',
          { value: domain ?? '', 'aria-label': words.matrix.domain, onChange: onTyping(setChosen) },
          h('option', { value: '' }, tryTask.anyDomain),
          Object.keys(policy.domains).map((id) => h('option', { value: id }, id)),
        ),
        examples,
      ),
    ),
    h(
      'div',
      { class: 'stack result', 'aria-live': 'polite' },
      tried
        ? resultView(policy, tried, command, words)
        : note(all.trim() ? tryTask.tooLong(LONGEST_TASK) : tryTask.blank),
    ),
    el('div', 'stack', tried && h(Hits, { text, grade: tried.grade, words })),
  );
}
