// All decoding, off the page's thread.

import { expose } from "comlink";

import { steps } from "../generated/binding.js";
import { call } from "../src/module.js";
import { type Database, fromToken, type Game, open, PlypackError } from "../src/plypack.js";
import type { Movetext } from "./steps.js";

/** So many games are listed at a time. */
const LISTED_GAMES = 50;

type Progress = (games: number) => void;

export class Reader {
  #database: Database | undefined;
  #listing: AsyncGenerator<Game, void> | undefined;
  #search = new AbortController();

  /** Gives the number of games. */
  async open(source: Blob | string, encoding: string, onWarning: (warning: string) => void): Promise<number> {
    this.#search.abort();
    const search = (this.#search = new AbortController());
    const database = await open(source, { encoding, onWarning });
    search.signal.throwIfAborted();
    this.#database = database;
    return database.games;
  }

  get #opened(): Database {
    if (this.#database === undefined) throw new PlypackError("invalid", "no archive is open");
    return this.#database;
  }

  /** Stops the last search, and starts another. */
  search(filter: string, onProgress: Progress): void {
    this.#search.abort();
    this.#search = new AbortController();
    this.#listing = this.#opened.select(filter, { signal: this.#search.signal, onProgress });
  }

  /** The search's next games, and whether they are its last. */
  async more(): Promise<[Game[], boolean]> {
    const listing = this.#listing;
    const games: Game[] = [];
    while (games.length < LISTED_GAMES) {
      const next = await listing?.next();
      if (next?.done !== false) return [games, true];
      games.push(next.value);
    }
    return [games, false];
  }

  count(filter: string, onProgress: Progress): Promise<number> {
    return this.#opened.count(filter, { signal: this.#search.signal, onProgress });
  }

  async pgn(filter: string, onProgress: Progress): Promise<Blob> {
    const parts = [];
    for await (const part of this.#opened.restore(filter, { onProgress })) {
      parts.push(new Blob([part as Uint8Array<ArrayBuffer>]));
    }
    return new Blob(parts, { type: "application/x-chess-pgn" });
  }

  game(number: number): Promise<Game> {
    return this.#opened.game(number);
  }

  token(token: string): Promise<Game> {
    return fromToken(token);
  }

  async movetext(pgn: string): Promise<Movetext> {
    return JSON.parse(await call(() => steps(pgn))) as Movetext;
  }
}

expose(new Reader());
