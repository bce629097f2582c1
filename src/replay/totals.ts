import { type Share, shareOf } from '../grading/score.js';
import { addUsage, NO_USAGE, type Usage } from '../routing/usage.js';
import { sum } from '../statistics.js';
import { isLight, recordOf, TIERS, type Tier } from '../tiers.js';
import type { ReplayedTurn } from './outcome.js';

/** How well the guard's work fits the tiers that the turns are labelled with. */
export interface LabelMeasures {
  /** The first three are counted against all labelled prompts. */
  lightQuestions: Share;
  lightActionQuestions: Share;
  questions: Share;
  lightGated: Share;
  t2Reviewed: Share;
  t3Missed: Share;
  /** Counted against tool calls. */
  denials: Share;
}

export interface ReplayTotals {
  turns: number;
  calls: number;
  questions: number;
  denials: number;
  /** Rounds of any gate. */
  gates: number;
  gatedTurns: number;
  usage: Usage;
  tiers: Record<Tier, { turns: number; usage: Usage }>;
  measures?: LabelMeasures;
}

type Turns = readonly ReplayedTurn[];

function total(turns: Turns, countOf: (turn: ReplayedTurn) => number): number {
  return sum(turns.map(countOf));
}

function usageOf(turns: Turns): Usage {
  return turns.map(({ usage }) => usage).reduce(addUsage, NO_USAGE);
}

function measure(turns: Turns): LabelMeasures {
  const light = turns.filter(({ label }) => label && isLight(label));
  const coding = (tier: Tier): Turns => turns.filter(({ label, editsCode }) => label === tier && editsCode);
  const share = (among: Turns, holds: (turn: ReplayedTurn) => boolean): Share =>
    shareOf(among.filter(holds).length, among.length);
  const perPrompt = (among: Turns, countOf: (turn: ReplayedTurn) => number): Share =>
    shareOf(total(among, countOf), turns.length);
  return {
    lightQuestions: perPrompt(light, ({ questions }) => questions),
    lightActionQuestions: perPrompt(
      light,
      ({ stops }) => stops.filter(({ answer, rule }) => answer === 'ask' && rule === 'action').length,
    ),
    questions: perPrompt(turns, ({ questions }) => questions),
    lightGated: share(light, ({ gates }) => gates.length > 0),
    t2Reviewed: share(coding('T2'), ({ reviewed }) => reviewed),
    t3Missed: share(coding('T3'), ({ reviewed, questions }) => !reviewed && questions === 0),
    denials: shareOf(
      total(turns, ({ denials }) => denials),
      total(turns, ({ calls }) => calls),
    ),
  };
}

export function totalsOf(turns: Turns): ReplayTotals {
  const labelled = turns.filter(({ label }) => label);
  return {
    turns: turns.length,
    calls: total(turns, ({ calls }) => calls),
    questions: total(turns, ({ questions }) => questions),
    denials: total(turns, ({ denials }) => denials),
    gates: total(turns, ({ gates }) => gates.length),
    gatedTurns: turns.filter(({ gates }) => gates.length > 0).length,
    usage: usageOf(turns),
    tiers: recordOf(TIERS, (tier) => {
      const own = turns.filter((turn) => turn.tier === tier);
      return { turns: own.length, usage: usageOf(own) };
    }),
    ...(labelled.length > 0 && { measures: measure(labelled) }),
  };
}
