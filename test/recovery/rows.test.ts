import { expect, test } from 'vitest';
import { situationOf } from '../../src/recovery/rows.js';
import { scratch, tiergate } from '../support/cli.js';

test('colour codes in stderr change no feature', () => {
  const of = (stderr) => situationOf({ problem: 'Sort the list', stderr });
  expect(of('\u001b[31mTypeError\u001b[0m: x is undefined')).toEqual(of('TypeError: x is undefined'));
});

test.each([
  ['[\n  {"label": "none"}\n]', 'one JSON array'],
  ['# outcomes\n{"label": "none"}', 'one whole JSON object'],
  ['// outcomes\n{"label": "none"}', 'no comments'],
])('a file that is not JSON Lines is told how to become so: %j', (text, remedy) => {
  const { status, stderr } = tiergate(scratch({ 'rows.jsonl': text }), ['recovery', 'train', 'rows.jsonl']);
  expect([status, stderr]).toEqual([2, expect.stringMatching(new RegExp(`^rows.jsonl:1.*\\n.*${remedy}`))]);
});
