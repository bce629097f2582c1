import { plural } from '../../../../format.js';
import { explainGrade } from '../../../../grading/explain.js';
import type { Grade } from '../../../../grading/task.js';
import type { ReviewPolicy } from '../../../../tiers.js';
import { count } from '../format.js';
import { EN_GATEWAY } from './en-gateway.js';
import { EN_RECORDS } from './en-records.js';

export const EN = {
  locale: 'en',
  comma: ', ',
  colon: ': ',
  light: 'Light',
  dark: 'Dark',
  live: 'live',
  cutOff: 'gateway down',
  outOfDate: 'out of date',
  unreadable: 'This page cannot be brought up to date until this is mended:',
  goesOn: 'The gateway goes on with the policy that it started with.',
  undrawn: 'This section cannot be shown, as one of its records is damaged.',
  since: (date: string) => `records since ${date}`,
  more: (n: number) => `Show ${n} more`,
  fewer: 'Show fewer',
  gear: { fast: 'fast model', slow: 'slow model' },
  noGates: 'No review',
  rounds: {
    ofWork: ({ codeMaxRounds, maxRepairAttempts }: ReviewPolicy) =>
      `${plural(codeMaxRounds, 'review')}, ${plural(maxRepairAttempts, 'repair')}`,
    ofRequirements: ({ requirementsMaxRounds }: ReviewPolicy) => plural(requirementsMaxRounds, 'requirements round'),
  },
  /** By the default policy's own words, which are English. */
  tierWork: {} as Record<string, string>,
  intro: {
    what: 'Tiergate is a guard for coding agents. It gives each task a tier by its risk, and the tier picks the model and the gates: the checks by another agent that the work must pass. It also stops harmful commands.',
    builtIn: 'This page shows the built-in policy, as the project has none of its own.',
    own: (folder: string) => `This page shows the policy in ${folder}/.`,
    next: 'What to do next',
    replay: 'See what it would have done in your past sessions.',
    init: 'Write a copy of the policy that you can edit.',
    install: 'Switch the guard on in your agent. "tiergate install --help" lists the hosts.',
  },
  kind: {
    research: 'Research',
    work: 'Work',
    requirements: 'Requirements',
    verification: 'Verification',
    review: 'Review',
  },
  severity: { low: 'low', medium: 'medium', high: 'high', blocker: 'blocker' },
  sections: {
    replay: {
      link: 'Replay',
      title: 'This policy on your past sessions',
      lede: 'What the guard would have asked, denied and reviewed, with a person who confirms and gates that pass.',
    },
    try: {
      link: 'Try',
      title: 'Try a task',
      lede: 'Type a request, a file or a command, and see what "tiergate grade" says. Nothing is run, and nothing leaves this page.',
    },
    policy: {
      link: 'Policy',
      title: 'Is the policy sound, and how much review does it allow?',
      lede: 'A domain is a kind of work. Each has a limit on how often its work goes to review and back.',
    },
    graph: {
      link: 'Graph',
      title: 'What each domain uses',
      lede: 'A domain picks a strategy (the order of the steps) and roles (the agents). A suite is a set of tools for a role.',
    },
    gates: {
      link: 'Gates',
      title: 'What each gate has caught',
      lede: 'A gate earns its place by finding a fault or sending work back. Self-approval does not count.',
    },
    runs: {
      link: 'Runs',
      title: 'Planned against actual',
      lede: 'A run is one recorded task. Each is shown beside the most that its tier allows.',
    },
    spend: {
      link: 'Spend',
      title: 'What it has cost',
      lede: 'The real model calls of guarded agents and of the gateway.',
    },
    router: {
      link: 'Router',
      title: 'Router health',
      lede: 'The gateway is optional. It sends each call to a fast or a slow model, and tries another when one fails.',
    },
    recovery: {
      link: 'Recovery',
      title: 'Recovery after a failure',
      lede: 'When "tiergate run" fails its check, it picks the cheapest way to try again. This is how well that works.',
    },
  },
  overview: {
    titles: { verifier: 'Policy checks passed', runs: 'Runs', spend: 'Spend', router: 'Calls through the gateway' },
    holds: 'the policy is sound',
    broken: 'the policy fails its checks',
    dead: (n: number) => `sound, with ${plural(n, 'unused entry', 'unused entries')}`,
    onGates: (share: string) => `${share} of it on gates`,
    noKey: 'no key is set',
    failing: (failed: number, calls: number) => `${count(failed)} of the latest ${count(calls)} failed`,
    noData: 'none recorded yet',
    unreviewed: (n: number) => `${count(n)} at T3 with no review`,
    onPlan: 'none too light or too heavy',
    fits: (n: number, fit: string) => `${count(n)} ${fit}`,
    unavailable: (n: number) => `${plural(n, 'model')} unavailable`,
    degrading: 'the first-choice model often fails',
    bands: (n: number): string => (n > 0 ? `${plural(n, 'figure')} off target` : 'no figure off target'),
    skipped: (n: number) => `${plural(n, 'record')} could not be read; "tiergate runs" names each.`,
  },
  tryTask: {
    fields: { text: 'A request', path: 'A file that it writes', command: 'A command that it runs' },
    firstExample: 'Refactor the settings page, but do not touch the database schema',
    examples: [
      { text: 'Fix a typo' },
      { text: 'Deploy it' },
      { path: 'db/migrations/0042.sql' },
      { command: 'terraform destroy' },
    ],
    anyDomain: 'The domain that fits',
    blank: 'Type a request, a file or a command to see its tier.',
    tooLong: (n: number) => `This box takes ${count(n)} characters. Use "tiergate grade" for more.`,
    reason: (grade: Grade) => explainGrade(grade),
    decides: 'decides the tier; ',
    negatedBy: (phrase: string) => `negated by “${phrase}”`,
    mentionedIn: (phrase: string) => `only mentioned beside “${phrase}”`,
    foundIn: (pack: string) => `from the list “${pack}”`,
    matches: (rule: string) => `matches “${rule}”`,
    rules: {
      pass: 'It runs, as no action rule applies.',
      save: 'It runs, after a copy is kept of what it would discard.',
      ship: 'It waits until the gates have passed.',
      ask: 'A person is asked first.',
      deny: 'It never runs.',
    },
    thenAsks: ' Then a person is asked.',
    textAlone:
      'The page reads the command alone. The guard and "tiergate grade" also read your scripts and your branch.',
    plan: (tier: string, domain: string) => `The plan at ${tier}, in the domain “${domain}”`,
    rounds: (rounds: string) => `At most ${rounds}.`,
    noReview: 'No review is planned.',
    confirm: 'A person confirms before the first real change.',
    settles: 'This is a forecast: the finished work may need less review, or more.',
  },
  matrix: {
    domain: 'The most rounds of each domain',
    hint: "A frame marks the domain's usual tier. Select a cell with numbers to see how they came about.",
    least: (domain: string, tier: string) => `For ${domain} at ${tier}, each number is the least of three:`,
    term: {
      cap: "tier's cap",
      declared: "domain's own",
      'host-default': "host's default",
      baseline: 'recorded baseline',
    },
    field: {
      requirementsMinRounds: 'Fewest requirements rounds',
      requirementsMaxRounds: 'Most requirements rounds',
      codeMaxRounds: 'Most reviews',
      maxRepairAttempts: 'Most repairs',
    },
  },
  verifier: {
    summary: (all: number, failed: number): string =>
      failed > 0 ? `${failed} of ${all} checks failed` : `All ${all} checks passed`,
    others: (n: number, all: boolean): string => (all ? 'Show the checks' : `Show the other ${n}`),
    status: { passed: 'passed', failed: 'failed', skipped: 'skipped' },
    /** By check id. The verifier's own words are English. */
    claims: {} as Record<string, string>,
  },
  graph: {
    column: { strategy: 'Strategies', domain: 'Domains', role: 'Roles', suite: 'Suites' },
    dead: 'unused',
    hint: 'Select an entry to follow its lines.',
    prune: (names: string) => `No domain uses ${names}. To remove them, with proof that nothing changes:`,
    relations: (id: string, uses: string, usedBy: string) => `${id} uses: ${uses}. Used by: ${usedBy}.`,
    notes: (n: number) => `${plural(n, 'value')} that never ${n === 1 ? 'decides' : 'decide'} anything`,
  },
  ...EN_RECORDS,
  ...EN_GATEWAY,
};

export type Words = typeof EN;
