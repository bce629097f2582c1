import { hashText } from '../recovery/hash.js';
import type { RecordedTurn } from '../transcripts/recording.js';

/** A fork or a copy of a session repeats its earlier turns. They give the later ones their context, but count once. */
export class Repeats {
  /** The model calls that have been counted, under a short name for their turn. */
  private readonly counted = new Map<string, Set<string>>();

  /** The turn less the model calls that an earlier session held, or nothing if it held them all. */
  newPartOf(turn: RecordedTurn): RecordedTurn | undefined {
    const name = `${turn.at} ${hashText(turn.prompt)}`;
    const earlier = this.counted.get(name);
    this.counted.set(name, new Set([...(earlier ?? []), ...turn.modelCalls.map(({ id }) => id)]));
    if (!earlier) return turn;
    const modelCalls = turn.modelCalls.filter(({ id }) => !earlier.has(id));
    // With neither a time nor a model call, two turns of the same words cannot be told from a copy.
    const isUndatable = turn.at === 0 && turn.modelCalls.length === 0;
    return modelCalls.length > 0 || isUndatable ? { ...turn, modelCalls } : undefined;
  }
}
