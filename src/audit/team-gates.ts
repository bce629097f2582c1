import { isGate } from '../planning/steps.js';
import { reachable } from '../policy/graph.js';
import type { Gate } from '../tiers.js';
import type { Team, TeamTask } from './team.schema.js';

const REQUIREMENTS =
  /需求(冻结|评审|确认|澄清)|冻结需求|^requirements$|\brequirements? (freeze|review)|\bfreeze (the )?(requirements|scope)/i;
const REVIEW = /[评評复複][审審]|[审審][查核阅閱]|复检|复核|走查|\b(re)?review(s|ing)?\b/i;
const VERIFICATION = /[验驗][证證](?![码碼器])|[验驗]收|\b(verify|verification|acceptance|qa)\b/i;
const REVIEWER = /review|auditor|critic\b|[评評][审審]|[审審][查核]/i;
/** "Fix the review findings" and "add a review page" are work. Tags and a short label may come first. */
const CHANGE =
  /^(\[[^\]]{0,30}\]\s*|[^:：]{0,12}[:：]\s*)?((fix|address|apply|resolve|repair|add|implement|build|create|write|update|refactor|remove)\b(?! (review|verification)$)|修[复復改正]|[实實][现現]|添加|新增|编写|开发|重构|处理|落实|根据|按照?)/i;

/** A task that holds a gate, with the work that it checked. */
export interface GateTask {
  task: TeamTask;
  gate: Gate;
  checked: TeamTask[];
  /** The task that started the repair chain. */
  origin: TeamTask;
}

/** The task says that something is wrong. */
function objects({ verdict, findings }: TeamTask): boolean {
  return findings.length > 0 || (verdict !== undefined && verdict !== 'pass');
}

/** The gate that a plain task's words name. A verdict alone proves nothing: authors pass their own work. */
function namedGate(task: TeamTask, byReviewer: boolean): Gate | undefined {
  if (CHANGE.test(task.subject)) return undefined;
  const named = (words: RegExp): boolean => words.test(task.subject) || words.test(task.profileSeedId ?? '');
  if (named(REQUIREMENTS)) return 'requirements';
  if (named(REVIEW) || (byReviewer && (task.verdict || objects(task) || named(VERIFICATION)))) return 'review';
  if (named(VERIFICATION)) return 'verification';
  return objects(task) && task.dependencies.length > 0 ? 'review' : undefined;
}

/** Each gate task with the ids of what it checked: its link, else its dependencies, else the work just before it. */
function classify({ tasks, members }: Team): Map<TeamTask, { gate: Gate; targets: string[] }> {
  const reviewers = new Set(members.filter(({ role = '' }) => REVIEWER.test(role)).map(({ name }) => name));
  const gates = new Map<TeamTask, { gate: Gate; targets: string[] }>();
  let lastWork: string[] = [];
  for (const task of tasks) {
    const { kind, reviewedTaskId, dependencies, assignee = '' } = task;
    const targets = reviewedTaskId ? [reviewedTaskId] : dependencies.length > 0 ? dependencies : lastWork;
    const named = kind === 'work' ? namedGate(task, reviewers.has(assignee) || REVIEWER.test(assignee)) : undefined;
    const gate = isGate(kind) ? kind : (named ?? (kind === 'work' && reviewedTaskId ? 'review' : undefined));
    // With nothing before it to check, "review the parser" is the job itself, unless it passed judgement.
    if (gate && (isGate(kind) || gate === 'requirements' || targets.length > 0 || objects(task))) {
      gates.set(task, { gate, targets });
    } else if (!gate) lastWork = [task.id];
  }
  return gates;
}

/** The gates of a run, those recorded as plain work included, in the record's order. */
export function findGateTasks(team: Team): GateTask[] {
  const byId = new Map(team.tasks.map((task) => [task.id, task]));
  const find = (ids: readonly string[]): TeamTask[] => ids.flatMap((id) => byId.get(id) ?? []);
  const gates = classify(team);
  const targetsOf = (task: TeamTask): TeamTask[] => find(gates.get(task)?.targets ?? []);

  const previousInChain = (task: TeamTask): TeamTask | undefined => {
    if (gates.has(task)) return targetsOf(task)[0];
    if (task.kind === 'repair') return find(task.sourceTaskId ? [task.sourceTaskId] : task.dependencies)[0];
    return find(task.dependencies).find((each) => gates.has(each) && objects(each));
  };
  const origins = new Map<TeamTask, TeamTask>();
  const originOf = (start: TeamTask): TeamTask => {
    const path = [...reachable([start], (task) => (origins.has(task) ? [] : [previousInChain(task) ?? task]))];
    const last = path.at(-1) ?? start;
    const origin = origins.get(last) ?? last;
    for (const task of path) origins.set(task, origin);
    return origin;
  };

  return [...gates].map(([task, { gate }]) => {
    const origin = originOf(task);
    // A review that waits for a verification checks the work behind it.
    const direct = targetsOf(task).flatMap((target) => (gates.has(target) ? targetsOf(target) : [target]));
    return { task, gate, origin, checked: [...direct, origin].filter((each) => !gates.has(each)) };
  });
}
