import type { ChangedFile, Edit } from '../grading/change.js';
import { examineFile } from '../grading/file-facts.js';
import { examinePath } from '../grading/paths.js';
import type { GradingRules } from '../grading/rules.js';
import type { FileFacts } from '../grading/task.js';
import { isGate } from '../planning/steps.js';
import { sum } from '../statistics.js';
import type { Actor, FileEdit, Place } from './events.js';
import type { WorkFile } from './task.js';
import { workDoneBy } from './team.js';
import type { TaskUpdate } from './update.js';

const REPORT_NAME =
  /(?:review|report|audit|verif|finding|审查|评审|报告)[^/]*\.(?:txt|json|sarif)$|(?<!readme|changelog)\.md$/i;

/** Edits within the whole file, where it is known, as only the whole shows what lies inside a comment. */
function asEdits(edits: readonly FileEdit[], text: string | undefined): Edit[] {
  let after = text;
  for (const { oldText, newText = '' } of edits) {
    if (oldText === undefined) after = newText;
    else if (oldText && after?.includes(oldText)) after = after.replace(oldText, () => newText);
    else return edits.map((edit) => ({ before: edit.oldText ?? text ?? '', after: edit.newText ?? '' }));
  }
  return [{ before: text ?? '', after: after ?? '' }];
}

function factsOf(rules: GradingRules, path: string, edits: readonly FileEdit[], text: string | undefined): FileFacts {
  if (edits.some(({ deleted }) => deleted)) {
    return examineFile(rules, {
      path,
      status: 'deleted',
      edits: text === undefined ? undefined : [{ before: text, after: '' }],
    });
  }
  if (edits.length > 0 && edits.every(({ newText }) => newText !== undefined)) {
    const isNew = text === undefined && edits.every(({ oldText }) => oldText === undefined);
    return examineFile(rules, { path, status: isNew ? 'added' : 'modified', edits: asEdits(edits, text) });
  }
  const counted = edits.length > 0 && edits.every(({ added, removed }) => (added ?? removed) !== undefined);
  const lines = counted ? sum(edits.map(({ added = 0, removed = 0 }) => Math.max(added, removed))) : undefined;
  // Prose and styles are inert whatever they hold. A page is not, as it may hold a script.
  const isProse = examinePath(rules, path).lists.has('inertPaths') && !/\.(?:svg|html)$/i.test(path);
  const file: ChangedFile = isProse ? { path, edits: [] } : { path, lines };
  const facts = examineFile(rules, file);
  return isProse ? { ...facts, lines } : facts;
}

function isOwnReport(update: TaskUpdate, by: Actor | undefined, { path, own }: Place, exists: boolean): boolean {
  if (!by || own || !isGate(workDoneBy(update, by))) return false;
  const known = update.task.files.find((each) => each.path === path);
  if (known) return known.report === true;
  const { lists } = examinePath(update.situation.policy.grading, path);
  const isOutsideSource = !/^(?:src|lib|app)\//.test(path);
  return !exists && isOutsideSource && !lists.has('activePaths') && REPORT_NAME.test(path);
}

/** What a call is about to do to one file, with a record of how the file stands before it. */
export function describeWrite(
  update: TaskUpdate,
  { call, by }: { call: string; by?: Actor },
  place: Place,
  edits: readonly FileEdit[],
): WorkFile {
  const { policy, disk } = update.situation;
  const { text, ...before } = (place.file && disk?.beforeWrite(place.file, update.task)) || {};
  const report = isOwnReport(update, by, place, text !== undefined);
  const facts = factsOf(policy.grading, place.path, edits, text);
  return {
    ...facts,
    ...before,
    file: place.file,
    own: place.own || undefined,
    report: report || undefined,
    calls: [call],
    written: true,
  };
}
