import { tryParseJson } from '../../json.js';
import type { Fields } from '../../json-fields.js';

const LITERAL = String.raw`"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|\x60(?:[^\x60\\]|\\.)*\x60`;
/** A call of a tool, or a string with the key before it if it has one. */
const TOKEN = new RegExp(String.raw`\btools\.(\w+)\(|(?:["']?\b(\w+)["']?\s*:\s*)?(${LITERAL})`, 'gs');

function textOfLiteral(literal: string): string {
  const unescaped = (): string => literal.slice(1, -1).replace(/\\(.)/gs, (_, next) => (next === 'n' ? '\n' : next));
  return tryParseJson<string>(literal) ?? unescaped();
}

/** The tool calls in the JavaScript of an `exec` call. It is not run, so only arguments that are strings are known. */
export function callsInScript(script: string): { name: string; input: Fields }[] {
  const calls: { name: string; input: Fields }[] = [];
  for (const [, name, key, literal] of script.matchAll(TOKEN)) {
    if (name && name !== 'apply_patch') calls.push({ name, input: {} });
    if (!literal) continue;
    const value = textOfLiteral(literal);
    const input = calls.at(-1)?.input;
    // A patch is often put in a variable first.
    if (value.trimStart().startsWith('*** Begin Patch')) calls.push({ name: 'apply_patch', input: { input: value } });
    else if (key && input) input[key] ??= value;
  }
  return calls;
}
