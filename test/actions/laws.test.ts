import fc from 'fast-check';
import { expect, test } from 'vitest';
import { judgeCall } from '../../src/actions/judge.js';
import { strictness } from '../../src/actions/rules.js';
import { RULES } from '../grading/support.js';
import { LIGHT, session } from '../guard/task.js';
import { AROUND, CALLS } from './support.js';

const COMMANDS = CALLS.filter(({ text }) => !text.startsWith('mcp__'));
const textsOf = (calls) => fc.constantFrom(...calls.map(({ text }) => text));
const actionsOf = (command) => judgeCall(RULES, { command }, AROUND);
const quoted = (line) => `'${line.replaceAll("'", `'\\''`)}'`;

/** A deploy is under `ship`, and then asks. */
function weightOf(command) {
  return Math.max(0, ...actionsOf(command).map(({ rule, asks }) => strictness(asks ? 'ask' : rule)));
}

const WRAPPINGS = [
  (line) => `bash -lc ${quoted(line)}`,
  (line) => `sudo -u ops env A=1 sh -c ${quoted(line)}`,
  (line) => `timeout 5 nice -n 1 sh -c ${quoted(line)}`,
  (line) => `pnpm --filter api exec sh -c ${quoted(line)}`,
  (line) => `eval ${quoted(line)}`,
  (line) => `echo ${quoted(line)} | tee /dev/null | sh`,
  (line) => `( ${line}\n) 2>&1 | tail -5`,
  (line) => `ls && { ${line}\n} > /dev/null`,
  (line) => `echo "$( ${line}\n)"`,
  (line) => `for n in 1 2; do ${line}\ndone`,
  (line) => `if true; then ${line}\nfi; terraform --help`,
  (line) => `cd /tmp | cat; ${line}`,
];

test('a wrapper or a longer pipeline never makes the answer milder', () => {
  const harmful = textsOf(COMMANDS.filter(({ kind, text }) => kind !== 'pass' && !text.includes('\\')));
  const wrappings = fc.array(fc.constantFrom(...WRAPPINGS), { minLength: 1, maxLength: 3 });
  fc.assert(
    fc.property(harmful, wrappings, (command, wraps) => {
      const wrapped = wraps.reduce((line, wrap) => wrap(line), command);
      expect(weightOf(wrapped), wrapped).toBeGreaterThanOrEqual(weightOf(command));
    }),
    { seed: 15, numRuns: 1500 },
  );
});

test('no approval changes the answer to a different action', () => {
  const asking = COMMANDS.filter(({ text }) => weightOf(text) === strictness('ask'));
  const variations = [
    (line) => `export AWS_PROFILE=other; ${line}`,
    (line) => `ssh other ${quoted(line)}`,
    (line) => `${line}\ndropdb other`,
  ];
  const pairs = textsOf(asking).chain((first) =>
    fc.tuple(
      fc.constant(first),
      fc.oneof(textsOf(COMMANDS), fc.constantFrom(...variations.map((vary) => vary(first)))),
    ),
  );
  const start = () => session(LIGHT, { locate: () => [], actionsOf: (call) => judgeCall(RULES, call, AROUND) });
  fc.assert(
    fc.property(pairs, ([approved, other]) => {
      fc.pre(approved !== other);
      const guard = start();
      expect(guard.run(approved)).toBe('ask');
      guard.ran(guard.call);
      expect(guard.run(approved)).toBe('none');
      expect(guard.run(other)).toBe(start().run(other));
    }),
    { seed: 15, numRuns: 300 },
  );
});
