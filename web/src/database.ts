import { Archive, type Search } from "../generated/binding.js";
import { PlypackError } from "./error.js";
import { type Game, parseGame } from "./game.js";
import { call } from "./module.js";
import type { Source } from "./ranges.js";
import { type ArchiveSource, sourceOf } from "./source.js";

export interface OpenOptions {
  /** Of the games' text. The default is UTF-8. */
  encoding?: string;
  /** Is told of a tag that no game has, of values that a test cannot read, and the like. The default is `console.warn`. */
  onWarning?: (warning: string) => void;
}

export interface SearchOptions {
  /** Stops the search between two of its steps. */
  signal?: AbortSignal;
  /** Is told how many games the blocks so far hold. */
  onProgress?: (games: number) => void;
}

/** An open archive. */
export interface Database {
  /** How many games it holds. */
  readonly games: number;
  /** Counts the games that pass a filter, such as `WhiteElo>=2000 and moves('1. e4')`. */
  count(filter?: string, options?: SearchOptions): Promise<number>;
  /** One game, numbered from 1. It takes one block of the archive. */
  game(number: number): Promise<Game>;
  /** The games that pass a filter, in order. */
  select(filter?: string, options?: SearchOptions): AsyncGenerator<Game, void>;
  /** The original bytes of the games that pass a filter, in pieces. Without a filter, exactly what was compressed. */
  restore(filter?: string, options?: SearchOptions): AsyncGenerator<Uint8Array, void>;
}

/** Opens an archive. Of a file or an address, only what is needed is read. */
export async function open(source: ArchiveSource, options: OpenOptions = {}): Promise<Database> {
  return openSource(await sourceOf(source), options);
}

export async function openSource(bytes: Source, options: OpenOptions): Promise<OpenArchive> {
  const database = new OpenArchive(await call(() => new Archive(bytes.size)), bytes, options);
  await database.open();
  return database;
}

export class OpenArchive implements Database {
  games = 0;
  readonly #archive: Archive;
  readonly #source: Source;
  readonly #encoding: string;
  readonly #warn: (warning: string) => void;

  constructor(archive: Archive, source: Source, { encoding = "utf-8", onWarning = console.warn }: OpenOptions) {
    this.#archive = archive;
    this.#source = source;
    this.#encoding = encoding;
    this.#warn = onWarning;
  }

  async open(): Promise<void> {
    const warning = await this.#step(() => this.#archive.open());
    if (warning !== undefined) this.#warn(warning);
    this.games = this.#archive.gamesByBlock().reduce((sum, games) => sum + games, 0);
  }

  async count(filter = "", options: SearchOptions = {}): Promise<number> {
    let sum = 0;
    for await (const games of this.search(filter, options, (search) => search.count())) sum += games;
    return sum;
  }

  async game(number: number): Promise<Game> {
    if (!Number.isSafeInteger(number) || number < 1) {
      throw new PlypackError("invalid", `${number} is not a game number; games are numbered from 1`);
    }
    const games = [];
    for await (const game of this.#games("", {}, number)) games.push(game);
    if (games[0] === undefined) throw new PlypackError("invalid", `there is no game ${number}`);
    return games[0];
  }

  select(filter = "", options: SearchOptions = {}): AsyncGenerator<Game, void> {
    return this.#games(filter, options);
  }

  async *restore(filter = "", options: SearchOptions = {}): AsyncGenerator<Uint8Array, void> {
    if (filter.trim() !== "") return yield* this.search(filter, options, (search) => search.read(false));
    let done = 0;
    for (const [block, games] of this.#archive.gamesByBlock().entries()) {
      options.signal?.throwIfAborted();
      yield await this.#step(() => this.#archive.text(block));
      done += games;
      options.onProgress?.(done);
    }
  }

  async *#games(filter: string, options: SearchOptions, only?: number): AsyncGenerator<Game, void> {
    for await (const lines of this.search(filter, options, (search) => search.read(true), only?.toString())) {
      yield* new TextDecoder().decode(lines).split("\n").slice(0, -1).map(parseGame);
    }
  }

  /** Gives what each step of a search finds. `only` lists game numbers. The viewer has steps of its own. */
  async *search<T>(
    filter: string,
    { signal, onProgress }: SearchOptions,
    advance: (search: Search) => T | undefined,
    only?: string,
  ): AsyncGenerator<T, void> {
    const search = await call(() => this.#archive.search(filter, this.#encoding));
    try {
      if (only !== undefined) await call(() => search.only(only));
      for (;;) {
        signal?.throwIfAborted();
        const found = await this.#step(() => advance(search));
        if (found === undefined) return;
        onProgress?.(search.progress());
        yield found;
      }
    } finally {
      const warnings = search.warnings();
      search.free();
      for (const warning of warnings) this.#warn(warning);
    }
  }

  /** Runs `work`, and fetches whatever it lacks. */
  async #step<T>(work: () => T): Promise<T> {
    let fetched: [start: number, bytes: Uint8Array] | undefined;
    for (;;) {
      let missing: Iterable<number> = [];
      try {
        return await call(() => {
          if (fetched) this.#archive.supply(...fetched);
          try {
            const done = work();
            if (fetched) this.#archive.release();
            return done;
          } finally {
            missing = this.#archive.missing();
          }
        });
      } catch (error) {
        const [start, end] = missing;
        if (start === undefined || end === undefined) {
          if (error instanceof PlypackError && error.kind === "damaged") await this.#source.check?.();
          throw error;
        }
        fetched = [start, await this.#source.read(start, end)];
      }
    }
  }
}
