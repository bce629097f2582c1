import { explainGrade, quote } from '../grading/explain.js';
import type { Plan } from '../plan.js';
import { colour } from './colour.js';
import { describeGates } from './composition.js';
import { renderTable } from './table.js';

export function renderPlan(plan: Plan): string {
  const members = plan.members.map(({ name, gear, model, toolPolicy }) => [
    name,
    `${gear} (${model})`,
    toolPolicy.join(', '),
  ]);
  const tasks = plan.tasks.map(({ id, assignee, subject, dependencies }) => [
    id,
    assignee,
    dependencies.length > 0 ? `${subject} ${colour.dim(`(after ${dependencies.join(', ')})`)}` : subject,
  ]);
  return [
    explainGrade(plan.grade),
    `Domain: ${plan.domain}. Gear: ${plan.gear}. Gates: ${describeGates(plan)}.`,
    ...plan.matches.map(({ domain, by, entry }) => `It fits ${domain} by the ${by} ${quote(entry)}.`),
    `\n${colour.bold('Members')}\n${renderTable(members, '  ')}`,
    `\n${colour.bold('Tasks')}\n${renderTable(tasks, '  ')}`,
    `\n${colour.bold('Deliverables')}\n${plan.deliverables.map((item) => `  ${item}`).join('\n')}`,
  ].join('\n');
}
