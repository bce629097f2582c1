import type { FileEdit, WriteEvent } from '../guard/events.js';

const FILE_LINE = /^[ \t]*\*\*\* (?:(Add|Update|Delete) File|Move to): (.+)$/gm;

/** The text of a hunk before the change, with `+` as `dropped`, or after it, with `-`. */
function sideOf(hunk: string, dropped: '+' | '-'): string {
  const lines = hunk.split(/\r?\n/).filter((line) => /^[ +-]/.test(line) && line[0] !== dropped);
  return lines.map((line) => `${line.slice(1)}\n`).join('');
}

function editsOf(action: string | undefined, path: string, body: string): FileEdit[] {
  if (action === 'Delete') return [{ path, deleted: true }];
  if (action === 'Add') return [{ path, newText: sideOf(body, '-') }];
  return body
    .split(/^@@.*$/m)
    .map((hunk) => ({ path, oldText: sideOf(hunk, '+'), newText: sideOf(hunk, '-') }))
    .filter(({ oldText, newText }) => oldText !== newText);
}

/** What an `apply_patch` envelope adds, changes, moves or deletes. */
export function patchEvent(patch: string, call: string): WriteEvent {
  const marks = [...patch.matchAll(FILE_LINE)];
  const files = marks.map(({ 1: action, 2: named = '', index }, at) => {
    const path = named.trim();
    const next = marks[at + 1];
    const [body = ''] = patch.slice(index, next?.index).split(/^[ \t]*\*\*\* End Patch/m);
    // A move takes the file from one path, and brings text that the patch does not show to another.
    if (!action) return { path, edits: [] };
    return { path, edits: editsOf(next && !next[1] ? 'Delete' : action, path, body.replace(/.*/, '')) };
  });
  return { kind: 'write', call, paths: files.map(({ path }) => path), edits: files.flatMap(({ edits }) => edits) };
}
