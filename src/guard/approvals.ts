import { hashOf } from '../policy/hash.js';
import { InputError } from '../problems.js';
import { APPROVAL_MS, approve, howToAnswer } from './confirmation.js';
import type { AnswerEvent, PromptEvent, RanEvent } from './events.js';
import { denial, type Objection, question } from './judgement.js';
import type { Rule } from './ledger-entries.js';
import type { Approval, TaskState } from './task.js';
import type { TaskUpdate } from './update.js';

/** A person's yes to one thing, such as one action on one target. */
export interface Grant {
  key: string;
  expires: number;
  /** Given apart from the call, which has not been made since. After one more prompt it is `carried`. */
  unused?: 'new' | 'carried';
}

export interface OpenQuestion {
  code: string;
  keys: string[];
  text: string;
  expires: number;
  /** The call that the host put to a person. Only seeing it run tells the answer. */
  call?: string;
  /** A yes also confirms the task, so that nobody is asked twice about one call. */
  confirms?: Pick<Approval, 'tier' | 'policy'>;
  /** It was asked since a person last spoke. */
  state?: 'waiting' | 'refused';
}

export interface Answers {
  grants: Grant[];
  open: OpenQuestion[];
}

export interface AnswerRequest {
  rule: Rule;
  /** What needs a yes, each with a sentence for the person. */
  items: { key: string; text: string }[];
  call?: string;
  confirms?: OpenQuestion['confirms'];
}

const CODE_DIGITS = 8;
const MOST_GRANTS = 200;
const MOST_OPEN = 20;
const MOST_SHOWN = 8;
const TYPED_ANSWER = /^(?:tiergate )?(?:confirm|确认|確認)[\s:]*([\da-f]{8,10})[.。!]?$/;
const QUOTES = /["'`“”‘’「」]/g;

function answersOf({ task, situation }: TaskUpdate): Answers {
  const isCurrent = ({ expires }: { expires: number }): boolean => expires > situation.now;
  const { grants = [], open = [] } = task.answers ?? {};
  task.answers = {
    grants: grants.filter(isCurrent).slice(-MOST_GRANTS),
    open: open.filter(isCurrent).slice(-MOST_OPEN),
  };
  return task.answers;
}

/** Whether the agent was stopped for want of a person's answer. */
export function waitsForPerson(task: TaskState): boolean {
  return task.held !== undefined || (task.answers?.open.some(({ state }) => state) ?? false);
}

export function openQuestion(task: TaskState, code: string | undefined): OpenQuestion | undefined {
  return task.answers?.open.find((each) => each.code === code);
}

function grant(update: TaskUpdate, asked: OpenQuestion, via: AnswerEvent['via'], unused?: 'new'): void {
  const answers = answersOf(update);
  const expires = update.situation.now + APPROVAL_MS;
  answers.grants.push(...asked.keys.map((key) => ({ key, expires, unused })));
  answers.open = answers.open.filter(({ code }) => code !== asked.code);
  update.record({ kind: 'answer', answer: 'confirmed', via });
  if (asked.confirms?.tier === update.task.tier && update.task.held) approve(update, asked.confirms, via);
}

/** The question or denial for whatever a person has not yet said yes to, in this task. */
export function requireAnswer(
  update: TaskUpdate,
  { rule, items, call, confirms }: AnswerRequest,
): Objection | undefined {
  const { task, situation } = update;
  if (items.length === 0) return undefined;
  const answers = answersOf(update);
  answers.grants.push(...(situation.inheritedGrants ?? []));
  const missing = items.filter(({ key }) => !answers.grants.some((each) => each.key === key));
  if (missing.length === 0) {
    for (const each of answers.grants) if (items.some(({ key }) => key === each.key)) delete each.unused;
    return undefined;
  }
  const keys = missing.map(({ key }) => key);
  const code = hashOf([task.id, keys]).slice(0, CODE_DIGITS);
  if (answers.open.some(({ state, keys: asked }) => state === 'refused' && asked.some((key) => keys.includes(key))))
    return denial(rule, 'a person refused this. Do not retry or work round it; stop and ask the user what to do.');
  const more = missing.length > MOST_SHOWN ? [`And ${missing.length - MOST_SHOWN} more.`] : [];
  const also = confirms ? [`The task's edits are not confirmed yet, and a yes does that too (${task.why}).`] : [];
  const text = [...missing.slice(0, MOST_SHOWN).map((item) => item.text), ...more, ...also].join('\n');
  const expires = situation.now + APPROVAL_MS;
  if (situation.watch) answers.grants.push(...keys.map((key) => ({ key, expires })));
  else {
    const asked: OpenQuestion = { code, keys, text, expires, confirms, state: 'waiting' };
    answers.open = [
      ...answers.open.filter((each) => each.code !== code),
      situation.canAsk ? { ...asked, call } : asked,
    ];
  }
  if (situation.canAsk)
    return { ...question(rule, `${text}\nA yes covers only what is listed here, in this task.`), code };
  const how = howToAnswer(task, code);
  update.tell(`${text}\nTo allow it, ${how}.`);
  const advice = `Stop, tell the user what it would do, and ask them to ${how}. Do not answer for them or work round it.`;
  return { ...denial(rule, `a person must confirm this call first. ${text}\n${advice}`), code };
}

export function onAskedCallRan(update: TaskUpdate, { call, failed }: RanEvent): void {
  const asked = update.task.answers?.open.find((each) => each.call === call);
  if (asked && failed) delete asked.call;
  else if (asked) grant(update, asked, 'host');
}

export function answerQuestion(update: TaskUpdate, { answer, via, code }: Omit<AnswerEvent, 'kind' | 'shown'>): void {
  const asked = answersOf(update).open.find((each) => each.code === code);
  if (!asked) throw new InputError({ cause: `the question ${code} is no longer open` });
  if (answer.choice === 'confirm') grant(update, asked, via, 'new');
  else {
    Object.assign(asked, { state: 'refused', call: undefined });
    update.record({ kind: 'answer', answer: 'refused', via, reason: answer.reason });
  }
}

/** Takes `confirm CODE` as an answer and not as a request. Returns whether the prompt was one. */
export function takeTypedAnswer(update: TaskUpdate, { text, typed }: PromptEvent): boolean {
  const { task, situation } = update;
  const code =
    text.length < 100 && TYPED_ANSWER.exec(text.normalize('NFKC').replace(QUOTES, '').trim().toLowerCase())?.[1];
  if (!code || update.isFirst) return false;
  const asked = answersOf(update).open.find((each) => each.code === code);
  if (!asked && !(code === task.id && task.held)) update.tell(`nothing waits for the code ${code}.`);
  else if (!typed) update.tell(`this host does not show that a person typed that. Run "tiergate confirm ${code}".`);
  else {
    if (asked) grant(update, asked, 'prompt', 'new');
    else approve(update, { tier: task.tier, policy: situation.policyHash }, 'prompt');
    update.tell(`confirmed. ${asked?.text ?? task.why}`);
    const again = 'The user has allowed the call that Tiergate stopped. Make it again, unchanged.';
    update.decision.briefing = [again, update.decision.briefing].join(' ').trim();
  }
  return true;
}

/**
 * A person may ask "why?" before they answer, and says "go on" after an answer in a terminal. Either may start a new
 * task, so the open questions go with it, and so does, for one prompt, a yes that is yet to be used.
 */
export function keepAnswersAcross(update: TaskUpdate, before: TaskState | undefined, event: PromptEvent): void {
  if (event.from !== 'person') return;
  update.task.typed = event.typed;
  if (!before?.answers) return;
  const isSameTask = before.id === update.task.id;
  update.task.answers = {
    grants: before.answers.grants.flatMap(({ unused, ...kept }): Grant[] => {
      if (unused === 'new') return [{ ...kept, unused: 'carried' }];
      return isSameTask ? [kept] : [];
    }),
    open: before.answers.open.map(({ state: _state, confirms, ...kept }) =>
      isSameTask ? { ...kept, confirms } : kept,
    ),
  };
}
