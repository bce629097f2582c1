import { judgeCall } from '../actions/judge.js';
import { type ActionRule, strictness } from '../actions/rules.js';
import { quote } from '../grading/explain.js';
import type { LocatedActionCase, PolicySource } from '../policy/policy.js';
import { examineEach, type Invariant } from './check.js';

/** Two cases with the same key are the same call. */
export function actionCaseKey({ call, input }: LocatedActionCase): string {
  return JSON.stringify([call.trim(), input]);
}

/** A case is judged by its text alone, so that it has the same answer on every machine. */
export function ruleOfCase({ policy }: PolicySource, { call, input }: LocatedActionCase): ActionRule {
  const isTool = input !== undefined || call.startsWith('mcp__');
  return judgeCall(policy.grading, isTool ? { tool: call, input: input ?? {} } : { command: call })[0]?.rule ?? 'pass';
}

export const actionCases: Invariant<PolicySource> = {
  id: 'action-cases',
  claim: 'each listed command and tool call gets its rule',
  run: (source) =>
    examineEach(source.actionCases, function* (each) {
      const rule = ruleOfCase(source, each);
      if (rule === each.rule) return;
      yield {
        ...each.position,
        cause: `${quote(each.call)} gets the rule "${rule}", and must get "${each.rule}"`,
        remedy: 'Mend "actions" in your vocabulary or, if the new rule is what you want, this case.',
      };
    }),
};

export function actionCasesKept(base: PolicySource): Invariant<PolicySource> {
  return {
    id: 'base-actions',
    claim: 'no action that was stopped at the base has lost its case',
    run(source) {
      const present = new Set(source.actionCases.map(actionCaseKey));
      const gone = (each: LocatedActionCase): boolean => !present.has(actionCaseKey(each));
      return examineEach(base.actionCases, function* (was) {
        const rule = ruleOfCase(source, was);
        if (!gone(was) || strictness(rule) >= strictness(was.rule)) return;
        yield {
          ...was.position,
          cause: `${quote(was.call)} fell from "${was.rule}" to "${rule}", and its case was removed`,
          remedy: 'Put the case back with the rule that it now gets, so that a reviewer sees the change.',
        };
      });
    },
  };
}
