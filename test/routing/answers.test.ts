import { calcPrice } from '@pydantic/genai-prices';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { confidenceOf, readSelfReport } from '../../src/routing/confidence.js';
import { NEWER_MODELS } from '../../src/routing/newer-models.js';
import { costUsd } from '../../src/routing/pricing.js';
import { lastWholeUnit } from '../../src/routing/salvage.js';
import { DEFAULTS } from './settings.js';

test.each([
  [{ selfReport: 0.5, logprob: 1, pastSuccess: 0.5 }, 0.7],
  [{ selfReport: 0.6, pastSuccess: 0.9 }, 0.7],
  [{ logprob: 0.3 }, 0.3],
  [{}, undefined],
])('the confidence of %j is %s', (parts, confidence) => {
  expect(confidenceOf(parts, DEFAULTS.confidence)).toBe(confidence);
});

test.each([
  ['Done.\n**Confidence:** 0.4', 0.4],
  ['好了。置信度：35%。', 0.35],
  ['Done <confidence>.9</confidence>\n', 0.9],
  ['{"answer": 4, "confidence": 0.2}', 0.2],
  [`{"confidence": 0.2, "answer": "${'x'.repeat(200)}"}`, 0.2],
  ['Set confidence: 0.1 in the config file.', undefined],
  ['Confidence: 8', undefined],
])('%j reports %s', (text, confidence) => {
  expect(readSelfReport(text)).toBe(confidence);
});

test.each([
  ['{"a": 1, "b": [1, 2, {"c": "x,}', '{"a": 1, "b": [1, 2]}'],
  ['{"a": 12', ''],
  ['One. Pi is about 3.', 'One.'],
  ['第一句。第二句还没', '第一句。'],
  ['[See] this. And', '[See] this.'],
  ['Here:\n```js\nconst a = 1;\nconst b = f(\n  a,\n  a.', 'Here:\n```js\nconst a = 1;'],
  ['const a = 1;\nconst b = a.', 'const a = 1;'],
  ['No end in sight', ''],
  ['Steps:\n1. Open it.\n2. Clo', 'Steps:\n1. Open it.'],
  ['It works. Use a tool, e.g. a ham', 'It works.'],
  ['他说：“好。”然后', '他说：“好。”'],
  ['[1] See the note. And', '[1] See the note.'],
  ['{"a": 1}\n{"a": 2}\n{"a', '{"a": 1}\n{"a": 2}'],
  ['let n = 0;\nfor (let i = 0; i <', 'let n = 0;'],
  ['Here:\n```json\n{"a": 1, "b": "x', 'Here:\n```json\n{"a": 1}'],
  ['Here:\n```js\nconst a', 'Here:'],
  ['Here:\n```js\nf();\n```\nAnd th', 'Here:\n```js\nf();\n```'],
  ['~~~py\na = 1\nb = f(\n  a\n', '~~~py\na = 1'],
])('of %j, %j is kept', (text, kept) => {
  expect(lastWholeUnit(text)).toBe(kept);
});

test('wherever JSON is cut, what is kept parses, and holds only whole values of the original', () => {
  const within = (part, whole) =>
    typeof part === 'object' && part ? Object.keys(part).every((key) => within(part[key], whole[key])) : part === whole;
  fc.assert(
    fc.property(fc.dictionary(fc.string(), fc.jsonValue(), { minKeys: 1 }), fc.nat(), (value, where) => {
      const text = JSON.stringify(value);
      const kept = lastWholeUnit(text.slice(0, where % text.length));
      expect(kept === '' || within(JSON.parse(kept), JSON.parse(text))).toBe(true);
    }),
    { seed: 6, numRuns: 500 },
  );
});

test('wherever code is cut, what is kept ends with one of its statements', () => {
  const statement = fc.constantFrom(
    'const a = "x; (y";',
    'for (let i = 0; i < 9; i++) n++;',
    'const b = f(\n  a,\n  [1,\n  2]\n);',
    'const c = `one;\ntwo\n`;',
    "g('it\\'s;');",
    'const d =\n  a +\n  b;',
    'h(); // an open ( and a ;',
  );
  fc.assert(
    fc.property(fc.array(statement, { minLength: 1 }), fc.nat(), (statements, where) => {
      const upTo = statements.map((_, last) => `\`\`\`js\n${statements.slice(0, last + 1).join('\n')}`);
      const cut = upTo.at(-1).slice(0, where % upTo.at(-1).length);
      const kept = lastWholeUnit(cut);
      if (cut.length < 3) return;
      const whole = upTo.findLast((text) => cut.startsWith(`${text}\n`)) ?? '';
      expect(kept).toBeOneOf([
        whole,
        ...(/^[^\n]*h\(\);$/.test(cut.split('\n').at(-1)) || upTo.includes(cut) ? [cut] : []),
      ]);
    }),
    { seed: 6, numRuns: 1000 },
  );
});

test("a call is priced from the list, its cache included, or by the user's own price", () => {
  const usage = { input: 1000, output: 1000, cacheRead: 10_000, cacheWrite: 1000 };
  expect(costUsd(usage, 'claude-haiku-4-5', {}, 0)).toBeCloseTo(0.001 + 0.005 + 0.001 + 0.00125, 10);
  expect(costUsd(usage, 'claude-haiku-4-5', { 'claude-haiku-4-5': { input: 1, output: 2 } }, 0)).toBeCloseTo(0.014, 10);
  const hourly = { ...usage, cacheWriteHourly: 400 };
  expect(costUsd(hourly, 'claude-haiku-4-5', {}, 0)).toBeCloseTo(0.007 + 0.00075 + 0.0008, 10);
  expect(costUsd(usage, 'constructor', {}, 0)).toBeUndefined();
});

test("a list price agrees with the price library's own sum, at any size and hour", () => {
  const models = fc.constantFrom(
    'claude-haiku-5-5',
    'claude-opus-5-5',
    'gpt-5.6-luna',
    'gpt-5.4',
    'deepseek-v4-pro',
    'gemini-2.5-pro',
  );
  const tokens = fc.nat(200_000);
  const usage = fc.record({ input: tokens, output: tokens, cacheRead: tokens, cacheWrite: tokens });
  const time = fc.integer({ min: Date.UTC(2026, 5), max: Date.UTC(2027, 1) });
  fc.assert(
    fc.property(models, usage, time, (model, used, at) => {
      const { input, output, cacheRead, cacheWrite } = used;
      const counts = { cache_read_tokens: cacheRead, cache_write_tokens: cacheWrite, output_tokens: output };
      const listed = calcPrice({ ...counts, input_tokens: input + cacheRead + cacheWrite }, model, {
        timestamp: new Date(at),
      });
      expect(costUsd(used, model, {}, at)).toBeCloseTo(listed.total_price, 9);
    }),
    { seed: 6, numRuns: 300 },
  );
});

test('a model that is newer than the price library has a price, until the library lists it', () => {
  for (const model of NEWER_MODELS.keys()) expect(calcPrice({}, model), model).toBeNull();
  const used = (input) => ({ input, output: 1e6, cacheRead: 0, cacheWrite: 0 });
  expect([1e5, 1e6].map((input) => costUsd(used(input), 'gpt-6.2-sol', {}, 0))).toEqual([10.2, 19]);
});
