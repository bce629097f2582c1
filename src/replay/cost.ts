import type { Policy } from '../policy/policy.js';
import { remembered } from '../remember.js';
import { demandReader } from '../routing/demand.js';
import { chooseGear } from '../routing/gear.js';
import { priceCall } from '../routing/pricing.js';
import { type TranscriptCall, tokensOf } from '../routing/spend.js';
import { switchPays } from '../routing/switching.js';
import { NO_USAGE, type Usage } from '../routing/usage.js';
import { sum } from '../statistics.js';
import { GEARS, type Gear, recordOf } from '../tiers.js';
import type { RecordedTurn } from '../transcripts/recording.js';
import { type CostEstimate, type CostParts, estimateOf, GATE_USAGE } from './estimate.js';
import type { ReplayedTurn } from './outcome.js';

/** The prompt of one of a gate's calls. It only decides whether a long-prompt price applies. */
const GATE_PROMPT_TOKENS = 60_000;

type Priced = Pick<TranscriptCall, 'usage' | 'promptTokens' | 'usd'>;

function familyOf(model: string): string | undefined {
  return /[a-z]+/i.exec(model.replace(/^[^/]+\//, ''))?.[0];
}

/** Adds up what sessions cost as they were recorded, and would have cost under the policy. */
export class CostMeter {
  private readonly parts: CostParts = {
    recorded: 0,
    gates: 0,
    fastTurns: 0,
    otherTurns: 0,
    cacheRewrites: 0,
    slowTurns: 0,
    t3Gates: 0,
  };
  private readonly used = { fast: new Set<string>(), slow: new Set<string>(), unpriced: new Set<string>() };
  private readonly readDemand: ReturnType<typeof demandReader>;

  /** Every scenario is priced as of `now`, so that they differ in nothing but the policy. */
  constructor(
    private readonly policy: Policy,
    private readonly now: number,
  ) {
    this.readDemand = demandReader(policy.grading, policy.models.routing.choice);
  }

  /** `NaN` for a model with no known price. A sum of calls is priced as that many calls of the usual size. */
  private price(model: string, { usage, promptTokens, usd }: Priced): number {
    const calls = promptTokens ? Math.max(1, (tokensOf(usage) - usage.output) / promptTokens) : 1;
    const { input, output, cacheRead, cacheWrite } = usage;
    const one: Usage =
      calls === 1
        ? usage
        : {
            input: input / calls,
            output: output / calls,
            cacheRead: cacheRead / calls,
            cacheWrite: cacheWrite / calls,
          };
    const spend = priceCall({ model, at: this.now, usage: one, usd }, this.policy.models.prices);
    return spend.unpricedCalls > 0 ? Number.NaN : spend.usd * calls;
  }

  /** What a turn cost as it was recorded. */
  readonly costOf = ({ modelCalls }: RecordedTurn): number =>
    sum(modelCalls.map((call) => this.price(call.model, call) || 0));

  private priceGate(model: string): number {
    return this.price(model, { usage: GATE_USAGE, promptTokens: GATE_PROMPT_TOKENS });
  }

  /** The policy's models of the same maker. The recorded one stays where it is cheaper than fast or dearer than slow. */
  private readonly modelsFor = remembered(
    (policy: Policy, recorded): Record<Gear, string> =>
      recordOf(GEARS, (gear) => {
        const listed = policy.models.gears[gear].map(({ model }) => model);
        const model = listed.find((each) => familyOf(each) === familyOf(recorded)) ?? listed[0] ?? recorded;
        const extra = this.priceGate(model) - this.priceGate(recorded);
        return (gear === 'fast' ? extra < 0 : extra > 0) ? model : recorded;
      }),
  );

  private wantedGear({ prompt }: RecordedTurn, { peakTier: tier }: ReplayedTurn): Gear {
    const { levels, models } = this.policy;
    const question = { tier, tierGear: levels.tiers[tier].gear, demand: this.readDemand(prompt) };
    return chooseGear(question, models.routing.choice).gear;
  }

  private cacheRewrite(model: string, context: number): number {
    const costAs = (kind: keyof Usage): number => this.price(model, { usage: { ...NO_USAGE, [kind]: context } });
    return costAs('cacheWrite') - costAs('cacheRead') || 0;
  }

  /** `turns` holds each turn of one session as it was recorded and as it was replayed. */
  addSession(turns: readonly (readonly [RecordedTurn, ReplayedTurn])[]): void {
    const { parts, policy, used } = this;
    let before: { gear: Gear; endedAt: number } | undefined;
    for (const [turn, replayed] of turns) {
      const priced = turn.modelCalls.map((call) => ({ call, usd: this.price(call.model, call) }));
      for (const { call, usd } of priced) if (Number.isNaN(usd) && call.model) used.unpriced.add(call.model);
      const known = priced.filter(({ usd }) => usd > 0);
      const lead = (known.findLast(({ call }) => !call.by) ?? known.at(-1))?.call;
      if (!lead) continue;
      const models = this.modelsFor(policy, lead.model);
      const costOn = (model: string): number =>
        sum(
          known.map(({ call, usd }) => (model === lead.model ? usd : this.price(model, { ...call, usd: undefined }))),
        );

      let gear = this.wantedGear(turn, replayed);
      if (before && before.gear !== gear) {
        const change = { from: before.gear, to: gear, models, contextTokens: turn.context, at: this.now };
        const mayChange = gear === 'slow' || replayed.startsTask;
        const idleMs = turn.at - before.endedAt;
        if (!mayChange || !switchPays({ ...change, idleMs }, policy.models.prices)) gear = before.gear;
        else if (models.fast !== models.slow) parts.cacheRewrites += this.cacheRewrite(models[gear], turn.context);
      }
      before = { gear, endedAt: lead.at };

      const gate = this.priceGate(models.slow) || 0;
      const movedDown = gear === 'fast' && models.fast !== lead.model;
      parts.recorded += costOn(lead.model);
      parts.gates += gate * replayed.gates.length;
      parts[movedDown ? 'fastTurns' : 'otherTurns'] += costOn(models[gear]);
      parts.slowTurns += costOn(models.slow);
      if (replayed.files.length > 0) parts.t3Gates += gate * policy.levels.tiers.T3.gates.length;
      if (movedDown) used.fast.add(models.fast);
      used.slow.add(models.slow);
    }
  }

  estimate(): CostEstimate {
    const { fast, slow, unpriced } = this.used;
    return estimateOf(this.parts, { fast: [...fast], slow: [...slow], unpriced: [...unpriced] });
  }
}
