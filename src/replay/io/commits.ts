import { gradeChange } from '../../grading/finished.js';
import { ratingOf } from '../../guard/work.js';
import type { Policy } from '../../policy/policy.js';
import { readCommits } from '../../storage/commits.js';
import { causeOf } from '../cause.js';
import type { ReplayedCommit } from '../outcome.js';
import type { ReplayQuery } from './query.js';

/** Grades each commit of a range as a finished change, with its message as the request. */
export async function replayCommits(range: string, query: ReplayQuery): Promise<ReplayedCommit[]> {
  const { workspace, policy, base, since, keepText, onProgress } = query;
  const commits: ReplayedCommit[] = [];
  for await (const { id, message, diff } of readCommits(workspace.project, range, since)) {
    const gradeUnder = ({ grading }: Policy) => gradeChange(grading, { text: message, diff });
    const grade = gradeUnder(policy);
    const { cause } = ratingOf(grade);
    commits.push({
      id,
      tier: grade.tier,
      cause: grade.tier > 'T1' && cause ? causeOf(cause, keepText) : undefined,
      ...(base && { baseTier: gradeUnder(base).tier }),
      ...(keepText && { subject: message.split('\n', 1)[0] }),
    });
    onProgress?.(`Graded ${commits.length} commits`);
  }
  return commits;
}
