import { SEVERITIES } from '../tiers.js';
import { type GateCheck, groupBy, resultOf, tally } from './run.js';
import type { Team, TeamFinding } from './team.schema.js';
import type { GateTask } from './team-gates.js';

/** Ids are unique within one task only, so an id by itself marks a repeat only on a resolved finding. */
function marksOf({ id = '', problem = '', file, severity }: TeamFinding): { strong: string[]; weak: string[] } {
  return {
    strong: [`text\0${id}\0${problem}`, ...(file ? [`place\0${id}\0${file}\0${severity}`] : [])],
    weak: [`id\0${id}`, `problem\0${problem}`],
  };
}

function samePerson(a?: string, b?: string): boolean {
  return a !== undefined && a.toLowerCase() === b?.toLowerCase();
}

function isSelfCheck({ task, gate, checked }: GateTask): boolean {
  return gate !== 'requirements' && checked.some((work) => samePerson(work.assignee, task.assignee));
}

/** The host completes a task of a gate's kind only when it passes. A review can also fail by crashing. */
function acceptedBy({ task: { verdict, kind, status }, gate }: GateTask): boolean | undefined {
  if (verdict) return verdict === 'pass';
  if (kind === gate && status === 'completed') return true;
  return kind === 'verification' ? false : undefined;
}

function checksOfChain(chain: readonly GateTask[], teamTime: number): GateCheck[] {
  const seen = new Set<string>();
  const independent = chain.filter((held) => !isSelfCheck(held));
  const latest = new Map(independent.map((held) => [held.gate, held]));
  return chain.map((held) => {
    const { task, gate } = held;
    const fresh = task.findings.filter((finding) => {
      const { strong, weak } = marksOf(finding);
      return !(finding.resolved ? weak : strong).some((mark) => seen.has(mark));
    });
    const findings = tally(
      SEVERITIES,
      fresh.map(({ severity }) => severity),
    );
    const result = isSelfCheck(held) ? 'self' : resultOf(acceptedBy(held), findings);
    if (result !== 'self')
      for (const mark of task.findings.flatMap((each) => Object.values(marksOf(each)).flat())) seen.add(mark);
    const at = task.updatedAt ?? task.createdAt ?? teamTime;
    return { gate, task: task.id, at, result, findings, superseded: latest.get(gate) !== held };
  });
}

/** What each finished gate task did. A finding counts once along its repair chain. */
export function checksOf(team: Team, finished: readonly GateTask[]): GateCheck[] {
  const chains = [...groupBy(finished, ({ origin }) => origin).values()];
  return chains.flatMap((chain) => checksOfChain(chain, team.createdAt ?? 0));
}

/** The most rounds in one chain. Reviews made by hand carry no round, and two reviewers at once are one round. */
export function mostRounds(finished: readonly GateTask[]): number {
  let most = 0;
  for (const chain of groupBy(finished, ({ origin }) => origin).values()) {
    most = Math.max(most, new Set(chain.map(({ checked }) => checked[0])).size);
    for (const own of groupBy(chain, ({ task }) => task.assignee).values()) most = Math.max(most, own.length);
    for (const { task } of chain) most = Math.max(most, task.round);
  }
  return most;
}
