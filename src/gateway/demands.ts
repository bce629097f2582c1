import { setImmediate as nextTurn } from 'node:timers/promises';
import { LRUCache } from 'lru-cache';
import { combineDemands, type Demand, NO_DEMAND } from '../routing/demand.js';
import { estimateTokens } from '../routing/tokens.js';
import { MOST_USER_CHARACTERS } from './request.js';

const MOST_TURNS = 5000;
const PIECE_CHARACTERS = 50_000;
/** So that a phrase on the border is whole in one piece. */
const OVERLAP = 500;

/** What the user's turns ask for. An agent sends the same turns again with every call, so each is graded once. */
export class Demands {
  readonly #known = new LRUCache<string, Demand>({
    max: MOST_TURNS,
    maxSize: MOST_USER_CHARACTERS,
    sizeCalculation: (_, turn) => turn.length,
  });
  #gradedSincePause = 0;

  constructor(private readonly read: (text: string) => Demand) {}

  async of(turns: readonly string[]): Promise<Demand> {
    let demand = NO_DEMAND;
    for (const turn of turns) demand = combineDemands(demand, this.#known.get(turn) ?? (await this.#grade(turn)));
    return demand;
  }

  /** A long turn is graded in pieces, with pauses, so that it holds up no other call and takes little memory. */
  async #grade(slice: string): Promise<Demand> {
    // A turn is a slice of its message, and only a copy lets go of the rest.
    const turn = Buffer.from(slice).toString();
    let demand = NO_DEMAND;
    for (let start = 0; start < turn.length; start += PIECE_CHARACTERS) {
      const piece = turn.slice(Math.max(0, start - OVERLAP), start + PIECE_CHARACTERS);
      demand = combineDemands(demand, this.read(piece));
      this.#gradedSincePause += piece.length;
      if (this.#gradedSincePause < PIECE_CHARACTERS) continue;
      this.#gradedSincePause = 0;
      await nextTurn();
    }
    if (turn.length > PIECE_CHARACTERS) demand = { ...demand, tokens: estimateTokens(turn) };
    this.#known.set(turn, demand);
    return demand;
  }
}
