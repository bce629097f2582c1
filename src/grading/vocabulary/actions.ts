import type { ActionEntry } from '../../actions/actions.schema.js';
import type { ActionKind, ActionRules } from '../../actions/rules.js';
import { suggestName } from '../../input/nearest.js';
import { InputError, type Position } from '../../problems.js';
import { expandAt, keyIn, type VocabularySource } from './entries.js';

type Kinds = ActionRules['actions'];

const WORD_LISTS = ['verbs', 'subjects', 'objects', 'programs', 'paths', 'branches', 'remotes'] as const;
const UNDESCRIBED = "matches your team's rule";

function extendKind(base: ActionKind, entry: ActionEntry, position: Position): ActionKind {
  const expand = (patterns: readonly string[] = []): string[] =>
    patterns.flatMap((pattern) => expandAt(pattern, position)).map((term) => keyIn('paths', term).replace(/\/$/, ''));
  const { commands: _commands, pairs, ...given } = entry;
  const kind: ActionKind = { ...base, ...given };
  for (const list of WORD_LISTS) if (entry[list]) kind[list] = [...(base[list] ?? []), ...expand(entry[list])];
  // A push is judged by the bare name of its branch.
  kind.branches &&= kind.branches.map((branch) => branch.replace(/^(refs\/heads|origin)\//, ''));
  const added = pairs?.map(({ verbs, objects }) => ({ verbs: expand(verbs), objects: expand(objects) }));
  return added ? { ...kind, pairs: [...(base.pairs ?? []), ...added] } : kind;
}

/** A file adds to the lists of a kind that exists, and replaces its other fields. A new kind needs a rule. */
export function extendKinds(base: Kinds, sources: readonly VocabularySource[]): Kinds {
  const kinds = new Map(Object.entries(base));
  for (const { value, locate } of sources) {
    for (const [name, entry] of Object.entries(value.actions ?? {})) {
      const position = locate(['actions', name]);
      const known = kinds.get(name);
      const isComplete = Object.keys(entry).some((key) => /^(commands|verbs|subjects|pairs)$/.test(key));
      if (!known && (!entry.rule || (!isComplete && Object.keys(base).length > 0))) {
        const cause = `no kind of action is named "${name}", and a new one needs a "rule" and "commands"`;
        throw new InputError({ ...position, cause, remedy: suggestName(name, [...kinds.keys()]) });
      }
      kinds.set(name, extendKind(known ?? { rule: 'ask', harm: `${UNDESCRIBED} "${name}"` }, entry, position));
    }
  }
  return Object.fromEntries(kinds);
}
