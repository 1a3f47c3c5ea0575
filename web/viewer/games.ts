// Reads games by number, without decoding a block again for each of them.

import type { Search } from "../generated/binding.js";
import type { OpenArchive } from "../src/database.js";
import { type Game, parseGame } from "../src/game.js";
import { pause } from "./jobs.js";

/** So many of the games before the wanted one are kept, for a user who steps back. */
const GAMES_BEFORE = 500;
const MOST_KEPT_GAMES = 2000;

/** A search that stands in the middle of a block. */
interface Cursor {
  steps: AsyncGenerator<Uint8Array, void>;
  /** The numbers of the next game that it gives, and of the last. */
  next: number;
  last: number;
  stop: AbortController;
}

/**
 * A block can be decoded only from its start, which takes seconds at the best level. So the games that were passed on
 * the way are kept, and a later game is reached by going on from the last one.
 */
export class GameReader {
  readonly #archive: OpenArchive;
  /** Games as JSON by their numbers, the oldest first. */
  readonly #kept = new Map<number, string>();
  #cursor: Cursor | undefined;

  constructor(archive: OpenArchive) {
    this.#archive = archive;
  }

  /** The signal of the last call must have been aborted, unless that call is over. */
  async read(number: number, signal: AbortSignal): Promise<Game> {
    for (;;) {
      signal.throwIfAborted();
      const json = this.#kept.get(number);
      if (json !== undefined) return parseGame(json);
      await this.#advance(this.#cursorFor(number), signal);
      await pause();
    }
  }

  #cursorFor(number: number): Cursor {
    const cursor = this.#cursor;
    const isAhead = cursor && cursor.next <= number && number <= Math.min(cursor.last, cursor.next + MOST_KEPT_GAMES);
    if (isAhead && !cursor.stop.signal.aborted) return cursor;
    void cursor?.steps.return();
    const { first, last } = this.#archive.blockOf(number);
    const next = Math.max(first, number - GAMES_BEFORE);
    const stop = new AbortController();
    // Its warnings would be of other games than the one on the board.
    const options = { signal: stop.signal, onWarning: () => undefined };
    const prepare = (search: Search) => search.only(`${next}-${last}`);
    const steps = this.#archive.search("", options, (search) => search.read(true), prepare);
    return (this.#cursor = { steps, next, last, stop });
  }

  /** Takes one step. An abort can come within a step only while that waits for bytes, and then ends the cursor. */
  async #advance(cursor: Cursor, signal: AbortSignal): Promise<void> {
    const stop = () => cursor.stop.abort();
    signal.addEventListener("abort", stop);
    try {
      const { done, value } = await cursor.steps.next();
      if (done) throw new Error(`Game ${cursor.next} could not be read.`);
      this.#keep(cursor, new TextDecoder().decode(value).split("\n").slice(0, -1));
    } catch (error) {
      stop();
      throw error;
    } finally {
      signal.removeEventListener("abort", stop);
    }
  }

  #keep(cursor: Cursor, games: string[]): void {
    for (const oldest of this.#kept.keys()) {
      if (this.#kept.size + games.length <= MOST_KEPT_GAMES) break;
      this.#kept.delete(oldest);
    }
    for (const json of games) this.#kept.set(cursor.next++, json);
  }
}
