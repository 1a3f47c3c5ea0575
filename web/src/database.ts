import { Archive, type Search } from "../generated/binding.js";
import { PlypackError } from "./error.js";
import { type Game, parseGame } from "./game.js";
import { call, openings } from "./module.js";
import type { Source } from "./ranges.js";
import { type ArchiveSource, sourceOf } from "./source.js";
import type { Tree, TreeQuery } from "./tree.js";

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
  /** What is played from a position. With an index beside the archive, a common one takes a single small read. */
  tree(query?: TreeQuery, options?: SearchOptions): Promise<Tree>;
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
  /** Opened on first use. Undefined within if there is none. */
  #index: Promise<Source | undefined> | undefined;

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

  /** The viewer lets other work in by a `pause` after each step. */
  async tree(
    { moves, position, filter = "" }: TreeQuery = {},
    options: SearchOptions = {},
    pause?: () => Promise<void> | undefined,
  ): Promise<Tree> {
    if (moves !== undefined && position !== undefined) {
      throw new PlypackError("invalid", "moves and position both name the position, so give only one");
    }
    await openings();
    let json: string | undefined;
    const steps = this.search(
      filter,
      options,
      (search) => ((json = search.growTree()) === undefined ? true : undefined),
      (search) => search.startTree(position, moves ?? ""),
    );
    while (!(await steps.next()).done) await pause?.();
    return JSON.parse(json ?? "") as Tree;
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
    const prepare = (search: Search) => (only === undefined ? undefined : search.only(String(only)));
    for await (const lines of this.search(filter, options, (search) => search.read(true), prepare)) {
      yield* new TextDecoder().decode(lines).split("\n").slice(0, -1).map(parseGame);
    }
  }

  /** Gives what each step of a search finds. `prepare` runs before the first. The viewer has steps of its own. */
  async *search<T>(
    filter: string,
    { signal, onProgress }: SearchOptions,
    advance: (search: Search) => T | undefined,
    prepare?: (search: Search) => void,
  ): AsyncGenerator<T, void> {
    if (/book_(eco|opening)/i.test(filter)) await openings();
    const search = await call(() => this.#archive.search(filter, this.#encoding));
    try {
      await call(() => prepare?.(search));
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

  /** As much as the index has of a range. It is only a cache, so where it cannot be read it has nothing. */
  async #readIndex(start: number, end: number): Promise<Uint8Array> {
    const index = await (this.#index ??= this.#source.index?.().catch(() => undefined));
    const last = Math.min(end, index?.size ?? 0);
    return (start < last ? await index?.read(start, last).catch(() => undefined) : undefined) ?? new Uint8Array();
  }

  /** Runs `work`, and fetches whatever it lacks. Each try is given all bytes again, since other steps run in between. */
  async #step<T>(work: () => T): Promise<T> {
    let fetched: [start: number, bytes: Uint8Array] | undefined;
    const ofIndex: [start: number, end: number, bytes: Uint8Array][] = [];
    for (;;) {
      let missing: Iterable<number> = [];
      let missingOfIndex: Iterable<number> = [];
      try {
        return await call(() => {
          if (fetched) this.#archive.supply(...fetched);
          for (const piece of ofIndex) this.#archive.supplyOfIndex(...piece);
          try {
            const done = work();
            if (fetched || ofIndex.length > 0) this.#archive.release();
            return done;
          } finally {
            missing = this.#archive.missing();
            missingOfIndex = this.#archive.missingOfIndex();
          }
        });
      } catch (error) {
        const [start, end] = missing;
        const [indexStart, indexEnd] = missingOfIndex;
        if (indexStart !== undefined && indexEnd !== undefined) {
          ofIndex.push([indexStart, indexEnd, await this.#readIndex(indexStart, indexEnd)]);
        } else if (start !== undefined && end !== undefined) {
          fetched = [start, await this.#source.read(start, end)];
        } else {
          if (error instanceof PlypackError && error.kind === "damaged") await this.#source.check?.();
          throw error;
        }
      }
    }
  }
}
