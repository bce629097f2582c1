import { expect, test } from 'vitest';
import { CostMeter } from '../../src/replay/cost.js';
import { set } from '../support/policy.js';
import { play, policyWith, recordedTurns, write } from './sessions.js';

const priceOf = (usd) => ({ input: usd, output: usd, cacheRead: usd / 10, cacheWrite: usd });
const policy = policyWith({
  'orchestration/models.yaml': [
    set('prices', { small: priceOf(1), big: priceOf(10), middling: priceOf(5) }),
    set('gears', { fast: [{ provider: 'openai', model: 'small' }], slow: [{ provider: 'openai', model: 'big' }] }),
  ],
});
/** 62,500 fresh and 250,000 cached tokens on the big model. */
const GATE = 0.875;
const usage = (model) => ({ model, input: 1e6, output: 0, cacheRead: 0, cacheWrite: 0 });
const question = (model = 'big') => ({ prompt: 'What is this?', usage: usage(model), context: 100_000 });
const heavy = (model = 'big') => ({ ...question(model), prompt: '[T3] Change it', calls: [write('src/a.ts')] });

function estimate(turns) {
  const recorded = recordedTurns(turns);
  const meter = new CostMeter(policy, 0);
  meter.addSession(play(turns, policy).map((turn, index) => [recorded[index], turn]));
  return meter.estimate();
}

const near = (costs) => Object.fromEntries(Object.entries(costs).map(([key, usd]) => [key, expect.closeTo(usd, 6)]));

test('a light turn moves down, a heavy one pays for its gates, and the change of model for the cache', () => {
  const { expected, dearGates, wordyFastModel } = estimate([question(), heavy()]);
  const withGears = 1 + 10 + 0.9 + 3 * GATE;
  expect(expected).toEqual(near({ recorded: 20, guardAlone: 20 + 3 * GATE, withGears, allT3: 20 + 3 * GATE }));
  expect([dearGates.withGears, wordyFastModel.withGears]).toEqual(
    [withGears + 6 * GATE, withGears + 1].map((usd) => expect.closeTo(usd, 6)),
  );
});

test('heavy work that was recorded on a lesser model costs more with gears', () => {
  expect(estimate([heavy('middling')]).expected).toMatchObject(near({ recorded: 5, withGears: 10 + 3 * GATE }));
});

test('a turn that was already on the fast model saves nothing, and needs no more tokens', () => {
  expect(estimate([question('small')]).worst).toEqual(near({ recorded: 1, guardAlone: 1, withGears: 1, allT3: 10 }));
});

test("a subagent's model is not taken for the lead's", () => {
  const [turn] = recordedTurns([question()]);
  turn.modelCalls.push({ ...turn.modelCalls[0], model: 'small', by: 'helper' });
  const meter = new CostMeter(policy, 0);
  meter.addSession([[turn, play([question()], policy)[0]]]);
  expect(meter.estimate().expected).toMatchObject(near({ recorded: 11, withGears: 2 }));
});

test('a model with no price is named, and left out of every figure', () => {
  const { expected, models } = estimate([question(), heavy('unheard-of')]);
  expect(expected).toEqual(near({ recorded: 10, guardAlone: 10, withGears: 1, allT3: 10 }));
  expect(models.unpriced).toEqual(['unheard-of']);
});
