import fc from 'fast-check';
import { expect, test } from 'vitest';
import { aside } from '../../src/aside.js';
import { EventGate } from '../../src/gateway/event-gate.js';
import { loadHostMarks } from '../../src/gateway/host-marks.js';
import { JsonBody } from '../../src/gateway/json-body.js';
import { EventFramer } from '../../src/gateway/sse.js';
import { WIRES } from '../../src/gateway/wires/index.js';
import { tryParseJson } from '../../src/json.js';
import { USAGE } from './mock-provider.js';
import { MOCK_WIRES } from './mock-wires.js';

const { userWords } = await loadHostMarks();

const RUNS = { seed: 6, numRuns: 300 };
const anyWire = fc.constantFrom(...Object.values(WIRES));
const trickyText = fc
  .array(fc.constantFrom('"', '\\', '{', '}', '[', ':', ',', '\n', '中', '😀', 'model', '"error"', '[DONE]', 'a'))
  .map((parts) => parts.join(''));

test('setting members gives what parsing and printing would', () => {
  const object = fc.dictionary(fc.oneof(trickyText, fc.constant('model')), fc.oneof(fc.jsonValue(), trickyText));
  fc.assert(
    fc.property(object, object, fc.constantFrom(0, 2), fc.nat(), (before, set, indent, mask) => {
      const removed = Object.keys(before).flatMap((key, at) => ((mask >> at) & 1 ? [[key, undefined]] : []));
      const values = { ...set, ...Object.fromEntries(removed) };
      const edited = new JsonBody(Buffer.from(`${JSON.stringify(before, null, indent)}\n`)).with(values);
      expect(JSON.parse(String(Buffer.concat(edited)))).toEqual(JSON.parse(JSON.stringify({ ...before, ...values })));
    }),
    RUNS,
  );
});

test('a key that is repeated or escaped cannot smuggle a model past the router', () => {
  const edited = new JsonBody(Buffer.from('{"model":"a","mod\\u0065l":"b"}')).with({ model: 'big' });
  expect(String(Buffer.concat(edited))).toBe('{"model":"big","mod\\u0065l":"big"}');
});

test('a skimmed body is refused or restored exactly as parsing all of it would', () => {
  const long = trickyText.map((text) => text + '\u0001 é'.repeat(400) + text);
  const conversation = fc.array(fc.record({ content: fc.oneof(long, trickyText) }), { minLength: 8 });
  const slip = fc.constantFrom('', '"', '\\', '\\u12', '\\x', '\n', ',', ':', '}', ']', '[');
  fc.assert(
    fc.property(conversation, long, slip, fc.nat(), (messages, tool, inserted, where) => {
      const characters = [...JSON.stringify({ tools: [tool], messages })];
      const bytes = Buffer.from(characters.toSpliced(where % characters.length, 0, inserted).join(''));
      const whole = tryParseJson(bytes.toString());
      if (whole === undefined) return void expect(() => new JsonBody(bytes)).toThrow(SyntaxError);
      const body = new JsonBody(bytes);
      const restored = JSON.stringify(body.skimmed, (_, value) =>
        typeof value === 'string' ? body.restore(value) : value,
      );
      expect(restored).toBe(JSON.stringify(whole));
      expect(body.skimmed.tools).toEqual(whole.tools);
    }),
    RUNS,
  );
});

test('a character at any place in a long string is taken or refused as the parser would', () => {
  for (let code = 0; code < 0x100; code++) {
    for (let shift = 0; shift < 8; shift++) {
      const text = `{"input":"${'x'.repeat(9000 + shift)}${String.fromCharCode(code)}xxxxxxxx"}`;
      const read = () => new JsonBody(Buffer.from(text));
      if (tryParseJson(text)) expect(read).not.toThrow();
      else expect(read).toThrow(SyntaxError);
    }
  }
});

function gated(wire, bytes, sizes) {
  const [framer, gate] = [new EventFramer(), new EventGate(wire, {}, { holdAll: false, dropUsage: false })];
  let passed = '';
  for (let [at, turn] = [0, 0]; at < bytes.length; turn++) {
    const size = sizes[turn % sizes.length];
    passed += gate.pass(framer.push(bytes.subarray(at, at + size)));
    at += size;
  }
  return { passed, gate };
}

function streamOf(wire, pieces, input) {
  const toolCall = { name: 'the_tool', arguments: JSON.stringify({ input }) };
  const parts = MOCK_WIRES[wire.name].stream({ model: 'm', pieces, toolCall, usage: USAGE }, {});
  return Object.values(parts).flat();
}

const sizes = fc.array(fc.integer({ min: 1, max: 400 }), { minLength: 1 });

test('however a stream is chunked and its lines ended, it arrives intact, with its tool call held to the end', () => {
  const mark = fc.constantFrom('', '\uFEFF');
  const ending = fc.constantFrom('\n', '\r\n', '\r');
  fc.assert(
    fc.property(
      anyWire,
      fc.array(trickyText),
      trickyText,
      sizes,
      ending,
      mark,
      (wire, pieces, input, cuts, newline, bom) => {
        const stream = streamOf(wire, pieces, input).join('');
        const { passed, gate } = gated(wire, Buffer.from(bom + stream.replaceAll('\n', newline)), cuts);
        expect(passed + gate.held).toBe(stream);
        expect(passed).not.toContain('the_tool');
        expect(gate.answer).toMatchObject({ ending: 'whole', toolCalls: [{ arguments: JSON.stringify({ input }) }] });
      },
    ),
    RUNS,
  );
});

test('a stream that is cut before its finish never counts as finished', () => {
  fc.assert(
    fc.property(anyWire, fc.array(trickyText), sizes, fc.nat(), (wire, pieces, cuts, where) => {
      const events = streamOf(wire, pieces, '').filter((event) => event !== 'data: [DONE]\n\n');
      const bytes = Buffer.from(events.join(''));
      expect(gated(wire, bytes.subarray(0, where % bytes.length), cuts).gate.answer.ending).toBeUndefined();
    }),
    RUNS,
  );
});

test('an event that was torn in the middle of a stream stops it, and is not relayed', () => {
  fc.assert(
    fc.property(anyWire, sizes, fc.nat(), (wire, cuts, where) => {
      const events = streamOf(wire, ['one', 'two', 'three'], '');
      const at = events.findIndex((event) => event.includes('"two"'));
      const [head, json] = events[at].trim().split('data: ');
      const torn = `${head}data: ${json.slice(0, 1 + (where % json.indexOf('}')))}\n\n`;
      const { passed, gate } = gated(wire, Buffer.from(events.with(at, torn).join('')), cuts);
      expect([passed, gate.stop]).toEqual([events.slice(0, at).join(''), 'garbled']);
    }),
    RUNS,
  );
});

test('no JSON from a client or a provider makes a wire throw', () => {
  const keys =
    `messages input tools role content text type choices delta message tool_calls function name arguments usage
    output item response status content_block index finish_reason error n logprobs strict system`.split(/\s+/);
  const words = `user system message function_call tool_use response.completed response.output_item.done message_start
    content_block_start content_block_delta content_block_stop message_delta response.failed error`.split(/\s+/);
  const { object } = fc.letrec((tie) => ({
    value: fc.oneof({ maxDepth: 5 }, fc.constantFrom(null, 0, 1, true, ...words), tie('object'), tie('list')),
    list: fc.array(tie('value'), { maxLength: 2 }),
    object: fc.dictionary(fc.constantFrom(...keys), tie('value'), { maxKeys: 6 }),
  }));
  const wrap = (json) => [json, { choices: [json, null] }, { choices: [{ delta: { tool_calls: [json, null] } }] }];
  fc.assert(
    fc.property(anyWire, object, fc.constantFrom(...words), (wire, json, type) => {
      const read = wire.eventReader({ text: '', toolCalls: [] }, json);
      for (const each of [...wrap(json), { ...json, type }]) {
        for (const use of [wire.readRequest, wire.readAnswer, wire.textOf, wire.errorOf, read].filter(Boolean)) {
          expect(() => use(each)).not.toThrow();
        }
      }
    }),
    { ...RUNS, numRuns: 1000 },
  );
});

test.each([
  ['<system-reminder>deploy</system-reminder>\nFix it <system-reminder>x</system-reminder>', 'Fix it'],
  ['<environment_context><cwd>/prod</cwd></environment_context>', ''],
  ['<system-reminder> deploy it', '<system-reminder> deploy it'],
  ['<hook_prompt hook_run_id="stop:1">Tiergate: a review is owed</hook_prompt>', ''],
  [`Stop hook feedback:\n[node tiergate/dist/cli.cjs hook claude-code]: ${aside('Tiergate: owed')}\nDeploy`, 'Deploy'],
  [`<system-reminder>${aside('a </system-reminder> deploy')}</system-reminder>Fix it`, 'Fix it'],
  [`Drop the <INSTRUCTIONS> tag and deploy\n\n${aside('Rules')}`, 'Drop the <INSTRUCTIONS> tag and deploy'],
  ['<system-reminder>\nA <system-reminder> tag, deploy</system-reminder>Fix it', 'Fix it'],
  [`${aside('a </INSTRUCTIONS> deploy </instructions >')}Fix it`, 'Fix it'],
  ['Fix <div>the page</div>', 'Fix <div>the page</div>'],
])("the user's words in %j are %j", (text, words) => {
  expect(userWords.in(text)).toBe(words);
});
