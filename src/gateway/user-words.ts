import type { CallMarks } from '../hosts/call-marks.js';

/** Tiergate's own tag, and those that many hosts put around their additions to a user message. */
const COMMON_TAGS = ['INSTRUCTIONS', 'system-reminder', 'environment_details', 'tool_response', 'tool_result'];

/** A tag in the middle of a line is the user's own word if it opens again before it closes. */
function isMention(text: string, tag: string, index: number, closing: number): boolean {
  if (index === 0 || /[\n>]/.test(text.charAt(index - 1))) return false;
  return text.slice(index + 1, closing).includes(`<${tag}>`);
}

/** Finds what the user wrote in a user message. A request need not say which host sent it, so all marks apply to all. */
export class UserWords {
  readonly #tag: RegExp;
  readonly #heading: RegExp;
  readonly #messages: string[];
  readonly #summaries: string[];

  constructor(hosts: readonly CallMarks[]) {
    const tags = new Set([...COMMON_TAGS, ...hosts.flatMap(({ tags = [] }) => tags)]);
    const headings = hosts.flatMap(({ heading }) => heading?.source ?? []);
    this.#tag = new RegExp(`<(${[...tags].join('|')})(?: \\w+="[^<>]{1,1000})?>`, 'g');
    this.#heading = new RegExp(`^(?:${headings.join('|')})`);
    this.#messages = hosts.flatMap(({ messages = [] }) => messages);
    this.#summaries = hosts.flatMap(({ summaries = [] }) => summaries);
  }

  /** Empty for a text that holds only the host's additions. A summary is kept only on request. */
  in(text: string, keepSummary = false): string {
    const words = (text.includes('<') ? this.#withoutTags(text) : text).trimStart();
    const opensWith = (opening: string): boolean => words.startsWith(opening);
    if (this.#messages.some(opensWith) || (!keepSummary && this.#summaries.some(opensWith))) return '';
    return words.replace(this.#heading, '').trim();
  }

  #withoutTags(text: string): string {
    const closings = new Map<string, number>();
    let [words, copied] = ['', 0];
    for (const { 1: tag = '', index } of text.matchAll(this.#tag)) {
      let closing = closings.get(tag);
      if (index < copied || closing === -1) continue;
      if (closing === undefined || closing < index) closing = text.indexOf(`</${tag}>`, index);
      closings.set(tag, closing);
      if (closing >= 0 && !isMention(text, tag, index, closing))
        [words, copied] = [words + text.slice(copied, index), closing + `</${tag}>`.length];
    }
    return words + text.slice(copied);
  }
}
