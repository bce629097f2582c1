import { parseDocument } from 'yaml';
import { judgeCall } from '../actions/judge.js';
import { kindNamed } from '../actions/rules.js';
import type { GradingRules } from '../grading/rules.js';
import { type Fields, fieldsOf, isObject, objectsOf, stringOf } from '../json-fields.js';
import { matchesName } from '../patterns/wildcard.js';
import type { ScannedProject } from './project.js';
import type { Proposal } from './proposal.js';

const GITHUB_WORKFLOW = /^\.github\/workflows\/[^/]+\.ya?ml$/;
/** These services deploy each push once a repository is connected to them, which no file shows. */
const HOSTING = /(^|\/)(vercel\.json|netlify\.toml|render\.yaml|amplify\.yml|railway\.(json|toml))$/;
const DEPLOYING_ACTION = /deploy|vercel-action|wrangler-action|actions-netlify|gh-pages/i;

function textsOf(value: unknown): string[] {
  return [value].flat(2).filter((each) => typeof each === 'string');
}

function documentOf(text = ''): Fields {
  try {
    return fieldsOf(parseDocument(text, { merge: true }).toJS());
  } catch {
    return {};
  }
}

function deploysWith(rules: GradingRules, commands: unknown): boolean {
  return textsOf(commands).some((command) => judgeCall(rules, { command }).some(({ kind }) => kind === 'deploy'));
}

function startsOnPush(on: unknown, branch: string): boolean {
  if (textsOf(on).includes('push')) return true;
  if (!('push' in fieldsOf(on))) return false;
  const push = fieldsOf(fieldsOf(on).push);
  const names = (key: string): boolean => textsOf(push[key]).some((pattern) => matchesName(pattern, branch));
  if (push.branches) return names('branches');
  return push['branches-ignore'] ? !names('branches-ignore') : !push.tags;
}

/** Whether a job's condition keeps it to tags, to other events or to other branches. */
function isKeptFrom(condition: unknown, branch: string): boolean {
  const text = stringOf(condition);
  return /refs\/(tags|heads)|ref_name ==|event_name == '(?!push)/.test(text) && !text.includes(branch);
}

function githubJob(rules: GradingRules, { on, jobs }: Fields, branch: string): string | undefined {
  if (!startsOnPush(on, branch)) return undefined;
  const deploys = (step: Fields): boolean =>
    !isKeptFrom(step.if, branch) && (DEPLOYING_ACTION.test(stringOf(step.uses)) || deploysWith(rules, step.run));
  return Object.entries(fieldsOf(jobs)).find(([, value]) => {
    const job = fieldsOf(value);
    const isProduction = /^prod/i.test(stringOf(fieldsOf(job.environment).name ?? job.environment));
    return !isKeptFrom(job.if, branch) && (isProduction || [job, ...objectsOf(job.steps)].some(deploys));
  })?.[0];
}

function gitlabJob(rules: GradingRules, pipeline: Fields, branch: string): string | undefined {
  return Object.entries(pipeline).find(([name, value]) => {
    const { script, when, only, rules: conditions } = fieldsOf(value);
    const limits = JSON.stringify([only, conditions]);
    const isForBranch = !(only || conditions) || limits.includes(branch) || limits.includes('CI_DEFAULT_BRANCH');
    const isAutomatic = when !== 'manual' && !limits.includes('"manual"');
    return isObject(value) && !name.startsWith('.') && isForBranch && isAutomatic && deploysWith(rules, script);
  })?.[0];
}

function findDeploy(rules: GradingRules, { paths, read }: ScannedProject, branch: string): Proposal[] {
  const proposal = { list: ['actions', 'deploy', 'branches'], entry: branch };
  for (const path of paths.filter((each) => GITHUB_WORKFLOW.test(each) || each === '.gitlab-ci.yml')) {
    const job = (GITHUB_WORKFLOW.test(path) ? githubJob : gitlabJob)(rules, documentOf(read(path, true)), branch);
    if (job)
      return [
        { ...proposal, effect: 'raise', evidence: `a push to it runs the job "${job}" of ${path}, which deploys` },
      ];
  }
  const hosting = paths.find((path) => HOSTING.test(path));
  return hosting ? [{ ...proposal, effect: 'hint', evidence: `${hosting} suggests that a push to it deploys` }] : [];
}

/** Whether a push to the default branch deploys, unless the policy says so already. */
export function proposeDeploys(rules: GradingRules, project: ScannedProject): Proposal[] {
  const { branches = [] } = kindNamed(rules, 'deploy');
  const unlisted = project.defaultBranches.filter(
    (name) => !branches.some((each) => matchesName(each, name.toLowerCase())),
  );
  return unlisted.flatMap((branch) => findDeploy(rules, project, branch));
}
