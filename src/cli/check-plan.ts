import { validatePlanFile } from '../generated/plan.js';
import { checkPlan } from '../guard/plan-check.js';
import { parseYaml } from '../input/yaml.js';
import type { Policy } from '../policy/policy.js';
import { formatProblem, InputError } from '../problems.js';
import { MEBIBYTE, readText } from '../storage/text.js';
import { EXIT, printResult, type ReportOptions } from './io.js';

/** Prints the findings of a plan in JSON or YAML, and returns its task if a person must confirm that. */
export function checkPlanFile(
  policy: Policy,
  file: string,
  options: ReportOptions & { domain?: string },
): { text?: string } | undefined {
  const { value: plan, locate } = parseYaml(file, readText(file, MEBIBYTE), validatePlanFile);
  if (!plan.text && !plan.tier) throw new InputError({ file, cause: 'a plan needs its task as "text", or a "tier"' });
  const {
    tier,
    needsConfirmation,
    findings: found,
  } = checkPlan(policy, { ...plan, domain: options.domain ?? plan.domain });
  const findings = found.map(({ rule, path, cause }) => ({ rule, ...locate(path), cause }));
  const ok = findings.length === 0;
  const render = (): string =>
    findings.map((each) => `${formatProblem(each)} (${each.rule})`).join('\n') ||
    `The plan keeps the rules of ${tier}.`;
  printResult({ ok, tier, needsConfirmation, findings }, options, render);
  if (!ok) process.exitCode = EXIT.findings;
  return ok && needsConfirmation ? plan : undefined;
}
