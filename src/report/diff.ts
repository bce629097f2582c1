import { colour } from './colour.js';

export function colourDiff(diff: string): string {
  return diff.replace(/^[-+@].*$/gm, (line) =>
    (line[0] === '@' ? colour.cyan : line[0] === '+' ? colour.green : colour.red)(line),
  );
}
