import { hash } from 'node:crypto';
import { LRUCache } from 'lru-cache';
import type { Json } from '../../json-fields.js';
import type { Model } from '../fleet.js';
import type { ModelRequest } from '../request.js';
import type { Amendment } from './amendment.js';

/** Providers change what their models take, so each lesson is tried afresh after a day. */
const KEEP_MS = 86_400_000;
const MOST_SUBJECTS = 10_000;
const MOST_LESSONS_EACH = 32;

/** A setting that a model refused and that cannot be amended, with a hash of its value. */
interface RefusedSetting {
  name: string;
  member: string;
}

function settingOf(body: Json, member: string): RefusedSetting {
  return { member, name: `${member} ${hash('sha1', JSON.stringify(body[member] ?? null))}` };
}

class LessonLists<Lesson extends { name: string }> {
  readonly #lists = new LRUCache<string, Lesson[]>({ max: MOST_SUBJECTS, ttl: KEEP_MS });

  get isEmpty(): boolean {
    return this.#lists.size === 0;
  }

  get(subject: string): Lesson[] {
    return this.#lists.get(subject) ?? [];
  }

  add(subject: string, lesson: Lesson): void {
    const others = this.get(subject).filter(({ name }) => name !== lesson.name);
    this.#lists.set(subject, [...others, lesson].slice(-MOST_LESSONS_EACH));
  }
}

/** What this gateway has learnt from refusals, so that each is met only once. */
export class Lessons {
  readonly #amendments = new LessonLists<Amendment>();
  readonly #refusals = new LessonLists<RefusedSetting>();

  /** A client that names the model has chosen its settings too, so they stay as they are. */
  amendmentsFor(model: Model, request: ModelRequest): Amendment[] {
    if (this.#amendments.isEmpty) return [];
    const scopes: Amendment['scope'][] = model === request.preferred ? ['conversation'] : ['model', 'conversation'];
    return scopes.flatMap((scope) => this.#amendments.get(subjectOf(model, request, scope)));
  }

  isRefusedBy(model: Model, request: ModelRequest): boolean {
    if (this.#refusals.isEmpty || model === request.preferred) return false;
    const refusals = this.#refusals.get(subjectOf(model, request, 'model'));
    return refusals.some(({ member, name }) => settingOf(request.body.skimmed, member).name === name);
  }

  learnAmendment(model: Model, request: ModelRequest, amendment: Amendment): void {
    this.#amendments.add(subjectOf(model, request, amendment.scope), amendment);
  }

  learnRefusal(model: Model, request: ModelRequest, member: string): void {
    this.#refusals.add(subjectOf(model, request, 'model'), settingOf(request.body.skimmed, member));
  }
}

function subjectOf({ id, via }: Model, request: ModelRequest, scope: Amendment['scope']): string {
  return `${id}\n${via.settings.forwardAuth ? request.account : ''}\n${scope === 'model' ? '' : request.conversationId}`;
}
