import { expect, test } from 'vitest';
import { parseJson } from '../../src/json.js';

test.each([
  ['{\n  // mine\n  "a": 1\n}', /^f\.json:2:3: not valid JSON\n.*no comments/],
  ['{\n  "a": [\n    // mine\n    1\n  ]\n}', /^f\.json:3:5: not valid JSON\n.*no comments/],
  ['{\n  "a": [1,\n  ]\n}', /^f\.json:3:3: /],
  ['{\n  "a": “secret”\n}', /^f\.json:2:8: not valid JSON\n.*full-width/],
  ['{\n  "a": 1,\n  "b":\n', /^f\.json:3:7: /],
  ['secret', /^f\.json:1:1: not valid JSON$/],
])('bad JSON is located, and never quoted (%#)', (text, message) => {
  expect(() => parseJson(text, { file: 'f.json' })).toThrow(message);
  expect(() => parseJson(text, { file: 'f.json' })).not.toThrow(/secret/);
});
