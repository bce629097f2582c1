import { gradeTask, type ListedTerm, listTerms } from '../grading/index.js';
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
    const emitted = TIERS.map((tier) => composeRounds(policy, id, tier).reviewPolicy);
    for (const field of ROUND_FIELDS) {
      const declared = reviewPolicy[field];
      const most = Math.max(...emitted.map((rounds) => rounds[field]));
      if (declared === undefined || declared <= most) continue;
      yield {
        kind: 'never-binds',
        ...locate(['domains', id, 'reviewPolicy', field]),
        cause: `${field}: ${declared} never binds; no tier gives ${id} more than ${most}`,
      };
    }
  }
}

/** Any text that holds the term holds its parts, so an entry that matches within it decides first. */
function shadowOf({ grading }: Policy, { term, sample, tier, pack, file, line }: ListedTerm): Note[] {
  const { hits } = gradeTask(grading, { text: sample }, { changing: true });
  const own = hits.find((hit) => hit.rule === term && hit.pack === pack);
  const shadow = hits.find((hit) => {
    if (hit === own || hit.negatedBy || hit.mentionedIn) return false;
    // A subject can be merely mentioned, and an act cannot, so at one tier only an act or its own kind stands in.
    return hit.tier > tier || (hit.tier === tier && (hit.kind === 'act' || hit.kind === own?.kind));
  });
  if (!shadow) return [];
  const cause = `keyword "${term}" (${tier}) is always shadowed by "${shadow.rule}" (${shadow.tier}, ${shadow.pack})`;
  return [{ kind: 'shadowed', file, line, cause }];
}

export function findNotes(source: PolicySource): Note[] {
  const ownTerms = listTerms(source.policy.grading).filter(({ own }) => own);
  return [...unboundValues(source), ...ownTerms.flatMap((term) => shadowOf(source.policy, term))];
}
