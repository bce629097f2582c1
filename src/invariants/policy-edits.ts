import { examineFile } from '../grading/file-facts.js';
import { settle } from '../grading/settle.js';
import { kindOfFile } from '../policy/layout.js';
import type { PolicySource } from '../policy/policy.js';
import { examineEach, type Invariant } from './check.js';

/**
 * A pull request is graded by the policy that it brings. Were a file that steers the grader allowed to exempt
 * itself, one change could lighten every grade, its own included, and no person would be asked.
 */
export const policyEdits: Invariant<PolicySource & { folder: string }> = {
  id: 'policy-edits',
  claim: "an edit of the grader's settings or vocabulary is T3",
  run: ({ policy, files, folder, locate }) =>
    examineEach(
      files.filter((file) => ['levels', 'vocabulary'].includes(kindOfFile(file) ?? '')),
      function* (file) {
        // Not even a comment, the lightest of edits, may settle lower.
        const change = { path: folder ? `${folder}/${file}` : file, edits: [{ before: '', after: '# note' }] };
        const { tier } = settle(policy.grading, { tier: 'T1', hits: [] }, [examineFile(policy.grading, change)]);
        if (tier === 'T3') return;
        yield {
          ...(kindOfFile(file) === 'levels' ? locate(['levels', 'grading']) : { file, line: 1 }),
          cause: `an edit of this file is graded ${tier}, so the policy could be weakened with nobody asked`,
          remedy:
            'Keep "paths" in grading.include, and let no lightPaths or off entry cover the policy. Or rename the file.',
        };
      },
    ),
};
