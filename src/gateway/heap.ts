import { getHeapStatistics, setFlagsFromString } from 'node:v8';
import { MEBIBYTE } from '../storage/text.js';

/** With much less, the buffers of long requests would set off a full collection every few dozen calls. */
const GARBAGE_ROOM_BYTES = 28 * MEBIBYTE;
const LEAST_GROWTH_PERCENT = 30;
const ADJUST_EVERY_MS = 1000;

/**
 * Nearly all that a gateway allocates is garbage within a call, and V8 would let it pile up to twice the memory. V8
 * takes the room for it only as a share of the heap, so the share is set again as the heap grows.
 */
export function keepHeapLean(): void {
  const adjust = (): void => {
    const percent = Math.round((100 * GARBAGE_ROOM_BYTES) / getHeapStatistics().used_heap_size);
    setFlagsFromString(`--heap-growing-percent=${Math.max(LEAST_GROWTH_PERCENT, percent)}`);
  };
  setFlagsFromString('--semi-space-growth-factor=1 --no-parallel-scavenge');
  adjust();
  setInterval(adjust, ADJUST_EVERY_MS).unref();
}
