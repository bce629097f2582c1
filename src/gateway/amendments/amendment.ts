import type { Json } from '../../json-fields.js';

/** A change that makes a request fit a model which refused it. */
export interface Amendment {
  /** Two amendments with one name do the same. */
  name: string;
  /**
   * How widely it is remembered once it has worked. One for a `model` reads only the request's settings. One for a
   * `conversation` reads its messages too.
   */
  scope: 'model' | 'conversation';
  /** The top-level members to replace, with undefined for one to remove. It is empty where nothing needs changing. */
  changes(body: Json): Json;
}

/** Finds the amendment for a provider's complaint, which is the error's code, parameter and message as one text. */
export type AmendmentRule = (complaint: string, body: Json) => Amendment | undefined;
