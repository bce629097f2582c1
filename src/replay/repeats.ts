import type { RecordedTurn } from '../transcripts/recording.js';

/** A fork or a copy of a session repeats its earlier turns. They give the later ones their context, but count once. */
export class Repeats {
  private readonly seen = new Set<string>();

  /** The turn less the model calls that an earlier session held, or nothing if it held them all. */
  newPartOf(turn: RecordedTurn): RecordedTurn | undefined {
    const isNew = (key: string): boolean => !this.seen.has(key) && Boolean(this.seen.add(key));
    const start = `${turn.at} ${turn.prompt.length} ${turn.prompt.slice(-16)}`;
    const modelCalls = turn.modelCalls.filter(({ id }) => isNew(`${start} ${id}`));
    const isRepeat = turn.modelCalls.length > 0 ? modelCalls.length === 0 : turn.at > 0 && !isNew(start);
    return isRepeat ? undefined : { ...turn, modelCalls };
  }
}
