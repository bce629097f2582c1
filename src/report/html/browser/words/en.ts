import { plural } from '../../../../format.js';
import type { ReviewPolicy } from '../../../../tiers.js';
import { count } from '../format.js';

export const EN = {
  locale: 'en',
  comma: ', ',
  light: 'Light',
  dark: 'Dark',
  live: 'live',
  cutOff: 'the gateway is not answering',
  since: (date: string) => `records since ${date}`,
  more: (n: number) => `Show ${n} more`,
  fewer: 'Show fewer',
  gear: { fast: 'fast', slow: 'slow' },
  kind: {
    research: 'Research',
    work: 'Work',
    requirements: 'Requirements',
    verification: 'Verification',
    review: 'Review',
  },
  severity: { low: 'low', medium: 'medium', high: 'high', blocker: 'blocker' },
  replay: {
    empty: 'No recorded session of this project was read.',
    counts: { questions: 'questions in 100 prompts', denials: 'denials in 100 prompts', gates: 'gates in 100 prompts' },
    byTier: 'Turns by tier',
    tierHeadings: ['Tier', '', 'Turns', 'Tokens'],
    cost: 'Cost at list prices',
    costHeadings: ['', '', 'Cost', 'Change'],
    costs: { recorded: 'As recorded', guardAlone: 'Guard alone', withGears: 'With gears', allT3: 'Every task at T3' },
    noPrices: 'The recorded models have no known price.',
    dearer: (withGears: boolean) =>
      `This policy costs more than the plain agent ${withGears ? 'even with' : 'unless it has'} gears.`,
    assumptions: (tokens: string, gate: number, fast: number) =>
      `Only the first row is a fact. The rest assume that a gate takes ${tokens} tokens, that the fast model needs the same tokens, and that a change of model rewrites the cache. The pale part takes ${gate} times the gate and ${fast} times the fast tokens.`,
  },
  sections: {
    replay: {
      link: 'Replay',
      title: 'This policy on your past sessions',
      lede: 'What the guard would have asked, denied and reviewed, with a person who confirms and gates that pass.',
    },
    try: {
      link: 'Try',
      title: 'Try a task',
      lede: 'The same grader and planner as the command line. Nothing that you type leaves this page.',
    },
    policy: {
      link: 'Policy',
      title: 'Rounds by domain and tier',
      lede: "Each number is the least of the tier's cap, what the domain declares, and what it had before.",
    },
    graph: { link: 'Graph', title: 'What each domain uses', lede: 'Whatever no domain reaches is dead.' },
    gates: {
      link: 'Gates',
      title: 'What each gate has caught',
      lede: 'A gate earns its place by finding a fault or sending work back. Self-approval does not count.',
    },
    runs: {
      link: 'Runs',
      title: 'Planned against actual',
      lede: 'Each recorded run beside the most that its tier allows.',
    },
    router: {
      link: 'Router',
      title: 'Router health',
      lede: 'Three figures show whether the fast and slow gears are in balance, over the whole period. The shaded band is healthy.',
    },
    recovery: {
      link: 'Recovery',
      title: 'Recovery after a failure',
      lede: 'How many failures get solved, and at what cost.',
    },
  },
  overview: {
    titles: { policy: 'Checks passed', graph: 'Dead entries', runs: 'Runs', router: 'Model calls' },
    holds: 'every invariant holds',
    broken: 'verify-tiers fails',
    noneDead: 'everything is in use',
    someDead: 'reached by no domain',
    noData: 'none recorded yet',
    unreviewed: (n: number) => `${count(n)} at T3 with no review`,
    fits: (failed: number, light: number, heavy: number) =>
      `${count(failed)} not passed, ${count(light)} too light, ${count(heavy)} too heavy`,
    open: (n: number) => `${plural(n, 'breaker')} open`,
    degrading: 'latest calls are degraded',
    bands: (n: number): string => (n > 0 ? `${plural(n, 'figure')} out of band` : 'no figure out of band'),
    skipped: (n: number) => `${plural(n, 'record')} could not be read; "tiergate runs" names each.`,
  },
  tryTask: {
    task: 'The task',
    examples: [
      'Refactor the settings page, but do not touch the database schema',
      'Fix a typo',
      'What is this for?',
      'Deploy it',
    ],
    blank: 'Type a task to see its tier and plan.',
    tooLong: (n: number) => `This box takes ${count(n)} characters. Use "tiergate grade" for more.`,
    negatedBy: (phrase: string) => `negated by “${phrase}”`,
    mentionedIn: (phrase: string) => `only mentioned beside “${phrase}”`,
    foundIn: (pack: string) => `from the list ${pack}`,
    rounds: ({ codeMaxRounds, maxRepairAttempts }: ReviewPolicy) =>
      `At most ${plural(codeMaxRounds, 'review round')} and ${plural(maxRepairAttempts, 'repair')}.`,
    noReview: 'No review is planned.',
    confirm: 'A person confirms before work starts.',
    basis: {
      default: 'No keyword matched, so the default applies.',
      'read-only': 'It only asks, and requests no change.',
      keyword: 'The heaviest keyword that is not negated decides.',
      mention: 'The heavy thing is only mentioned, so it counts one tier less.',
      cap: 'The heaviest keyword is negated, which lowers the tier by one at most.',
      'all-negated': 'Every keyword is negated, so the heaviest stands.',
      explicit: 'The task asks for this tier.',
      path: 'A path that it writes decides.',
      command: 'A command that it runs decides.',
    },
  },
  matrix: {
    domain: 'Domain',
    before: 'Before',
    result: 'Result',
    noGates: 'No gates',
    boundBy: 'Bound by',
    usual: "the domain's usual tier",
    order:
      'The four numbers: fewest requirements rounds, most requirements rounds, most review rounds, most repairs. A tier with no gates uses none of them.',
    hint: 'Select a cell to see how its numbers came about.',
    term: { cap: 'tier cap', declared: 'declared', 'host-default': 'host default', baseline: 'pre-change value' },
    field: {
      requirementsMinRounds: 'Fewest requirements rounds',
      requirementsMaxRounds: 'Most requirements rounds',
      codeMaxRounds: 'Most review rounds',
      maxRepairAttempts: 'Most repairs',
    },
  },
  verifier: {
    summary: (all: number, failed: number): string =>
      failed > 0 ? `${failed} of ${all} checks failed` : `All ${all} checks passed`,
    headings: ['Result', 'Check', 'Claim', 'Examined'],
    status: { passed: 'passed', failed: 'failed', skipped: 'skipped' },
    /** By check id. The verifier's own words are English. */
    claims: {} as Record<string, string>,
  },
  graph: {
    column: { strategy: 'Strategies', domain: 'Domains', role: 'Roles', suite: 'Suites' },
    dead: 'dead',
    hint: 'Select an entry to follow its lines.',
    prune: (names: string) => `Dead: ${names}. To remove them, with proof that nothing changes:`,
    relations: (id: string, uses: string, usedBy: string) => `${id} uses: ${uses}. Used by: ${usedBy}.`,
    notes: (n: number) => `${plural(n, 'value')} that never ${n === 1 ? 'decides' : 'decide'} anything`,
  },
  gates: {
    empty: 'No gate has a record yet. To judge them by your runs, and to save what they caught:',
    verdict: { keep: 'keep', demote: 'demote', 'no evidence': 'no evidence' },
    neverFired: 'It has not fired independently with a recorded result.',
    caught: (n: number, sentBack: number) =>
      `${n === 1 ? 'catch' : 'catches'}; ${sentBack > 0 ? count(sentBack) : 'none'} sent the work back`,
    earlier: (n: number) => `Held in its tiers by ${plural(n, 'catch', 'catches')} before this period.`,
    notCounted: (self: number, unknown: number) =>
      `Not counted: ${[self && plural(self, 'self-approval'), unknown && `${plural(unknown, 'check')} with no recorded result`].filter(Boolean).join(', ')}.`,
    caughtNothing: (fired: number) => `catches in ${plural(fired, 'check')}`,
    doubt: (rate: string) =>
      `That still leaves a catch rate of up to ${rate} possible, at 95% confidence. "tiergate audit" suggests what to lighten.`,
    findings: (list: string) => `Findings: ${list}`,
    sentBack: 'sent back',
    underGraded: 'possible under-grading',
  },
  runs: {
    empty: 'No run is recorded yet. To record an agent, or to read AgentTeams records:',
    noSpend: 'Tokens come from a guarded agent, or from the gateway:',
    againstPlan: 'Runs by tier',
    spend: 'Cost by tier',
    tier: 'Tier',
    cost: 'Cost',
    tokens: 'Tokens',
    calls: 'Calls',
    unpriced: 'Some models have no known price. Add them under "prices" in models.yaml.',
    failed: (gate: string) => `the ${gate} failed`,
    unchecked: 'the last change was not reviewed',
    lowered: (tier: string) => `${tier} until a person lowered it`,
    fit: {
      'not passed': 'not passed',
      'too light': 'too light',
      'too heavy': 'too heavy',
      lowered: 'lowered',
      'not finished': 'not finished',
      right: 'right',
    },
    headings: ['Run', 'Tier', 'Against the plan', 'Tasks', 'Members', 'Reviews', 'Findings', 'Tokens', 'Cost'],
    missing: (gate: string) => `no ${gate.toLowerCase()}`,
    unplanned: (gate: string) => `unplanned ${gate.toLowerCase()}`,
    extraRounds: (gate: string) => `extra ${gate.toLowerCase()} rounds`,
    tooMany: { tasks: 'too many tasks', members: 'too many members' },
    waived: 'waived by a person',
    unfinished: 'not finished',
    showing: (shown: number, all: number) =>
      `Actual / allowed. ${shown} of ${plural(all, 'run')}, the most urgent first.`,
  },
  router: {
    empty: 'No call has gone through the gateway yet. To start it:',
    waiting: 'No call has come yet. Point a client at this address, with the model "auto".',
    state: {
      few: 'too few calls',
      inside: 'in band',
      below: 'below band',
      above: 'above band',
      'far-above': 'far above band',
    },
    latest: (share: string, state: string) => `Latest point: ${share}, ${state}`,
    figures: {
      fast: {
        name: 'Fast share',
        band: 'aim for about 70%',
        advice: { below: 'Below 50%, the threshold is too low. Raise routing.choice.threshold.' },
      },
      escalation: {
        name: 'Escalation rate',
        band: 'aim for 15–25%',
        advice: {
          below: 'Below 15%, the fast gear could take more. Raise routing.choice.threshold.',
          above: 'Above 25%, it gets work that it cannot do. Lower the threshold, or use a stronger fast model.',
        },
      },
      degradation: {
        name: 'Degradation rate',
        band: 'keep under 5%',
        advice: {
          above: "Above 5%, see which model's faults are high, and check its limits.",
          'far-above': 'Above 10%, change the first model of that gear in models.yaml.',
        },
      },
    },
    headings: [
      'Model',
      'Breaker',
      'Answers',
      'Faults',
      'First token: p50 · p95 · p99',
      'Whole answer: p50 · p95 · p99',
    ],
    breaker: { closed: 'closed', open: 'open', 'half-open': 'half-open' },
    opened: (n: number) => `opened ${plural(n, 'time')}`,
    asRecorded: 'Breakers are as last recorded. A closed one lets calls through.',
  },
  recovery: {
    comparison: 'Solve rate against cost',
    slider: 'What a budget buys',
    noEvaluation: 'To compare recovery with the baselines on recorded outcomes:',
    noCalibration: 'To make the calibration table:',
    policy: 'Policy',
    budget: 'Budget',
    solved: 'Solved',
    meanCost: 'Mean cost',
    asTable: 'Every policy, as a table',
    measured: (rows: number, splits: number, budget: string) =>
      `Up is more solved, right is dearer for each failure. The points are at a budget of ${budget}, and the line is Tiergate at other budgets: ${count(rows)} rows, mean of ${plural(splits, 'split')}. The oracle knows every outcome.`,
    guarantee: (rows: number) =>
      `On ${count(rows)} calibration rows. A budget bounds the expected mean cost, not one task's cost or the solve rate.`,
  },
};

export type Words = typeof EN;
