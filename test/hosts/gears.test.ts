import { describe, expect, test } from 'vitest';
import { loadSetting, submit } from '../../src/guard/session/session.js';
import { modelName, modelOfGear } from '../../src/hosts/plugins/gear-models.js';
import { LeadGear } from '../../src/hosts/plugins/gears.js';
import { findWorkspace } from '../../src/storage/workspace.js';
import { HEAVY, LIGHT } from '../guard/task.js';
import { scratch } from '../support/cli.js';

const model = (name, contextWindow?) => ({ provider: name.split('/')[0], id: name.split('/')[1], contextWindow });
const [FAST, SLOW, OTHER] = [model('a/fast', 100_000), model('a/slow'), model('a/other')];
const workspace = () => findWorkspace({ cwd: scratch({ '.git/HEAD': '' }) });

test.each([
  ['a/big', {}, 'a/small', 'a/big'],
  ['a/small', {}, 'a/small', 'a/big'],
  ['a/big-old', {}, 'a/small', 'a/big-old'],
  ['a/unlisted', {}, 'a/small', 'a/unlisted'],
  ['a/cheap', {}, 'a/small', 'a/big'],
  ['a/auto', {}, 'a/small', 'a/big'],
  ['b/local', {}, 'b/local', 'b/local'],
  ['b/local', { fast: 'local', slow: 'a/big' }, 'b/local', 'a/big'],
  ['a/big', { fast: 'big', slow: 'big' }, 'a/big', 'a/big'],
  ['a/big', { fast: 'c/missing', slow: 'c/missing' }, 'a/small', 'a/big'],
])('with the usual model %s and the names %j, the gears are %s and %s', async (usual, pi, ...wanted) => {
  const models = {
    hosts: { pi },
    gears: { fast: [{ model: 'missing' }, { model: 'small' }], slow: [{ model: 'big' }, { model: 'big-old' }] },
    prices: { cheap: { input: 1, output: 2 }, big: { input: 5, output: 25 } },
  };
  const available = ['a/small', 'a/big', 'a/big-old', usual].map((name) => model(name));
  const choices = { usual: model(usual), available };
  expect(['fast', 'slow'].map((gear) => modelName(modelOfGear(models, 'pi', gear, choices, 0)))).toEqual(wanted);
});

describe("the lead's gear", () => {
  function conversation(available = [FAST, SLOW, OTHER]) {
    const session = { workspace: workspace(), host: 'pi', session: 's' };
    const gear = new LeadGear();
    const request = async (more = {}) =>
      (await gear.next(session, { offered: SLOW, available, contextTokens: 0, ...more })).model.id;
    const turn = async (text, more = {}) => {
      await submit(session, { kind: 'finish' });
      await submit(session, { kind: 'prompt', text, from: 'person' });
      gear.notePrompt(text);
      return request(more);
    };
    return { gear, request, turn };
  }
  const NEXT = `Never mind. ${LIGHT}`;

  test('rises for T3, stays for its follow-up, and falls with the next task', async () => {
    const { turn } = conversation();
    expect([await turn(LIGHT), await turn(HEAVY), await turn('continue'), await turn(NEXT)]).toEqual([
      'fast',
      'slow',
      'slow',
      'fast',
    ]);
  });

  test("follows the router's rule for a refactor", async () => {
    expect(await conversation().turn('refactor the cart module')).toBe('slow');
  });

  test('is left to the gateway when that is in use', async () => {
    expect(await conversation().turn(LIGHT, { offered: model('a/auto') })).toBe('auto');
  });

  test('rises at the second failure, for that task only', async () => {
    const { gear, request, turn } = conversation();
    await turn(LIGHT);
    expect([gear.noteFailure(false), await request()]).toEqual([true, 'fast']);
    expect([gear.noteFailure(false), await request()]).toEqual([true, 'slow']);
    expect(gear.noteFailure(true)).toBe(false);
    expect(await turn('Never mind. Fix the broken link in the README')).toBe('fast');
  });

  test("does not fall when the conversation would crowd the fast model's window", async () => {
    expect(await conversation().turn(LIGHT, { contextTokens: 90_000 })).toBe('slow');
  });

  test('does not fall to a model that costs more', async () => {
    const { policy } = await loadSetting(workspace());
    const [fast, nano] = [model(`a/${policy.models.gears.fast[0].model}`), model('a/gpt-4.1-nano')];
    expect(await conversation([fast, nano]).turn(LIGHT, { offered: nano })).toBe('gpt-4.1-nano');
  });

  test.each([
    ['another model', [OTHER], 'other'],
    ['the usual model again', [FAST, SLOW], 'slow'],
  ])('yields for good when the user picks %s', async (_, offers, picked) => {
    const { request, turn } = conversation();
    await turn(LIGHT);
    for (const offered of offers) await request({ offered });
    const offered = offers.at(-1);
    expect([await turn(HEAVY, { offered }), await turn(NEXT, { offered })]).toEqual([picked, picked]);
  });

  test('is not pinned by a host that offers the model of the first turn again', async () => {
    const { turn } = conversation();
    await turn(LIGHT);
    await turn(HEAVY);
    expect(await turn('continue', { offered: FAST, echo: FAST })).toBe('slow');
  });

  test('tells a pick before the first prompt from the gear that a resumed session was left in', async () => {
    const first = { offered: FAST, configured: SLOW };
    expect(await conversation().turn(HEAVY, first)).toBe('fast');
    expect(await conversation().turn(HEAVY, { ...first, leftOver: true })).toBe('slow');
  });
});
