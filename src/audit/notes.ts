import { gradeTask, type ListedTerm, listTerms } from '../grading/index.js';
import { countedTier } from '../grading/task.js';
import { composeRounds } from '../planning/rounds.js';
import type { Policy, PolicySource } from '../policy/policy.js';
import type { Problem } from '../problems.js';
import { ROUND_FIELDS, TIERS } from '../tiers.js';

/** Something in a live file that decides nothing. It is never pruned, and fails no audit. */
export interface Note extends Problem {
  kind: 'never-binds' | 'shadowed';
}

function* unboundValues({ policy, locate }: PolicySource): Generator<Note> {
  for (const [id, { reviewPolicy }] of Object.entries(policy.domains)) {
    if (!reviewPolicy) continue;
    // What a domain declared when it was adopted is what the tiers are there to cap.
    const adopted = policy.baseline.history.find(({ domain }) => domain === id)?.to;
    const emitted = TIERS.map((tier) => composeRounds(policy, id, tier).reviewPolicy);
    for (const field of ROUND_FIELDS) {
      const declared = reviewPolicy[field];
      const most = Math.max(...emitted.map((rounds) => rounds[field]));
      if (declared === undefined || declared <= most || declared === adopted?.[field]) continue;
      yield {
        kind: 'never-binds',
        ...locate(['domains', id, 'reviewPolicy', field]),
        cause: `${field}: ${declared} has no effect; no tier gives ${id} more than ${most}`,
      };
    }
  }
}

/** Any text that holds the term holds its parts, so a heavier entry that matches within it always wins. */
function shadowOf({ grading }: Policy, { term, sample, tier, file, line }: ListedTerm): Note[] {
  const { hits } = gradeTask(grading, { text: sample }, { changing: true });
  const shadow = hits.find((hit) => !hit.negatedBy && countedTier(hit) > tier);
  if (!shadow) return [];
  const cause = `keyword "${term}" (${tier}) is always shadowed by "${shadow.rule}" (${shadow.tier}, ${shadow.pack})`;
  return [{ kind: 'shadowed', file, line, cause }];
}

export function findNotes(source: PolicySource): Note[] {
  const ownTerms = listTerms(source.policy.grading).filter(({ own }) => own);
  return [...unboundValues(source), ...ownTerms.flatMap((term) => shadowOf(source.policy, term))];
}
