import { BUILT_IN_ACTIONS } from '../../src/recovery/actions.js';
import { drawFor } from '../../src/recovery/hash.js';
import { exampleOf } from '../../src/recovery/rows.js';

export const ACTIONS = ['reflect', 'replan', 'escalate'];

export function seededRandom(seed) {
  let drawn = 0;
  return () => drawFor(String(drawn++), seed);
}

const KINDS = [
  { stderr: 'SyntaxError: unexpected token', chances: [0.9, 0.15, 0.9] },
  { stderr: '断言失败：结果不正确', chances: [0.05, 0.8, 0.85] },
  { stderr: 'deadlock detected in worker pool', chances: [0.03, 0.03, 0.85] },
  { stderr: 'the specification contradicts itself', chances: [0.02, 0.02, 0.05] },
];

/** Failures of four kinds. With `telling`, the error says which action will work; without it, nothing does. */
export function syntheticRows(count, { seed = 1, telling = true, words = 12 } = {}) {
  const random = seededRandom(seed);
  const word = () =>
    Math.floor(random() ** 3 * 26 ** 3)
      .toString(26)
      .replace(/\d/g, (digit) => 'qrstuvwxyz'[digit]);
  return Array.from({ length: count }, (_, at) => {
    const kind = KINDS[Math.floor(random() * KINDS.length)];
    const outcome = (action, price) => ({ solved: random() < kind.chances[action], cost: price * (0.5 + random()) });
    return {
      id: `row-${seed}-${at}`,
      group: `problem-${seed}-${at >> 1}`,
      problem: `confidential ${Array.from({ length: words }, word).join(' ')}`,
      stderr: telling ? kind.stderr : 'failed',
      outcomes: { reflect: outcome(0, 0.02), replan: outcome(1, 0.02), escalate: outcome(2, 0.1) },
    };
  });
}

export function examplesOf(rows) {
  return rows.map((row) => exampleOf(row, BUILT_IN_ACTIONS, { file: 'rows' }));
}

export function jsonl(rows) {
  return rows.map((row) => `${JSON.stringify(row)}\n`).join('');
}
