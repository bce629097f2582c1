import fc from 'fast-check';
import { expect, test } from 'vitest';
import { switchPays } from '../../src/routing/switching.js';

const prices = {
  big: { input: 4, output: 20, cacheRead: 0.2, cacheWrite: 5 },
  medium: { input: 2, output: 10, cacheRead: 0.2, cacheWrite: 2.5 },
  tiny: { input: 0.1, output: 0.5, cacheRead: 0.01, cacheWrite: 0.125 },
};
const down = (fast, contextTokens, idleMs = 0) =>
  switchPays({ from: 'slow', to: 'fast', models: { fast, slow: 'big' }, contextTokens, idleMs, at: 0 }, prices);

test.each([
  ['a short conversation', 'medium', 2000, 0, true],
  ['a long one with a warm cache', 'medium', 150_000, 0, false],
  ['a long one whose cache has expired', 'medium', 150_000, 600_000, true],
  ['a long one, to a far cheaper model', 'tiny', 150_000, 0, true],
  ['a model named with its provider', 'vendor/medium', 150_000, 0, false],
  ['a model with no price', 'unknown', 150_000, 0, true],
])('going down in %s', (_, fast, contextTokens, idleMs, pays) => {
  expect(down(fast, contextTokens, idleMs)).toBe(pays);
});

test('going up is never weighed, and a pause never argues for staying', () => {
  const law = fc.property(fc.nat(1e6), fc.constantFrom('medium', 'tiny'), (contextTokens, fast) => {
    const up = { from: 'fast', to: 'slow', models: { fast, slow: 'big' }, contextTokens, idleMs: 0, at: 0 };
    return switchPays(up, prices) && down(fast, contextTokens, 1e6) >= down(fast, contextTokens);
  });
  fc.assert(law, { seed: 1 });
});
