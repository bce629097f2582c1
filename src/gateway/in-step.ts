import { setImmediate as nextTurn } from 'node:timers/promises';

let turn: Promise<void> | undefined;

/**
 * Resolves once every socket that is ready has been read. The calls that waited then take their next step together,
 * while its code is in the processor's cache, which makes a busy gateway quicker.
 */
export function inStep(): Promise<void> {
  turn ??= nextTurn().then(() => {
    turn = undefined;
  });
  return turn;
}
