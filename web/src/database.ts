import { Archive, type Search } from "../generated/binding.js";
import { PlypackError } from "./error.js";
import { type Game, parseGame } from "./game.js";
import { call, openings } from "./module.js";
import type { Source } from "./ranges.js";
import { type ArchiveSource, sourceOf } from "./source.js";
import type { Tree, TreeQuery } from "./tree.js";
import type { Waiting } from "./waiting.js";

export interface OpenOptions {
  /** Of the games' text. The default is UTF-8. */
  encoding?: string;
  /**
   * Is told of a tag that no game has, of values that a test cannot read, of a wait for a server, and the like.
   * The default is `console.warn`.
   */
  onWarning?: (warning: string) => void;
  /** Stops the opening. It has no effect on the open archive. */
  signal?: AbortSignal;
}

export interface SearchOptions {
  /** Stops the search between two of its steps, or while it waits for a server. */
  signal?: AbortSignal;
  /** Is told how many games lie in the blocks that are done. That is all games only once the search is over. */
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
  game(number: number, options?: Pick<SearchOptions, "signal">): Promise<Game>;
  /** The games that pass a filter, in order. */
  select(filter?: string, options?: SearchOptions): AsyncGenerator<Game, void>;
  /** The original bytes of the games that pass a filter, in pieces. Without a filter, exactly what was compressed. */
  restore(filter?: string, options?: SearchOptions): AsyncGenerator<Uint8Array, void>;
}

/** Opens an archive. Of a file or an address, only what is needed is read. */
export async function open(source: ArchiveSource, options: OpenOptions = {}): Promise<Database> {
  const { encoding, signal, onWarning = console.warn } = options;
  const waiting = { signal, onWait: onWarning };
  return openSource(await sourceOf(source, waiting), { encoding, onWarning, ...waiting });
}

export async function openSource(bytes: Source, options: OpenOptions & Waiting): Promise<OpenArchive> {
  const database = new OpenArchive(await call(() => new Archive(bytes.size), options), bytes, options);
  await database.open(options.signal);
  return database;
}

export class OpenArchive implements Database {
  games = 0;
  readonly #archive: Archive;
  readonly #source: Source;
  readonly #encoding: string;
  readonly #warn: (warning: string) => void;
  readonly #waiting: Waiting;
  /** How many games come before each block, and then the number of all games. */
  #blockStarts = [0];
  /** Opened on first use. Null if there is none. */
  #index: Source | null | undefined;

  constructor(archive: Archive, source: Source, options: OpenOptions & Waiting) {
    this.#archive = archive;
    this.#source = source;
    this.#encoding = options.encoding ?? "utf-8";
    this.#warn = options.onWarning ?? console.warn;
    this.#waiting = { onWait: options.onWait, onWaitEnd: options.onWaitEnd };
  }

  async open(signal: AbortSignal | undefined): Promise<void> {
    const warning = await this.#step(() => this.#archive.open(), signal);
    if (warning !== undefined) this.#warn(warning);
    for (const games of this.#archive.gamesByBlock()) this.#blockStarts.push((this.games += games));
  }

  /** The numbers of the first and the last game of the block that holds this game. */
  blockOf(game: number): { first: number; last: number } {
    const next = this.#blockStarts.findIndex((start) => start >= game);
    return { first: (this.#blockStarts[next - 1] ?? 0) + 1, last: this.#blockStarts[next] ?? 0 };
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
    pause?: () => Promise<void>,
  ): Promise<Tree> {
    if (moves !== undefined && position !== undefined) {
      throw new PlypackError("invalid", "moves and position both name the position, so give only one");
    }
    await openings({ ...this.#waiting, signal: options.signal });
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

  async game(number: number, { signal }: Pick<SearchOptions, "signal"> = {}): Promise<Game> {
    if (!Number.isSafeInteger(number) || number < 1) {
      throw new PlypackError("invalid", `${number} is not a game number; games are numbered from 1`);
    }
    const games = [];
    for await (const game of this.#games("", { signal }, number)) games.push(game);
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
      const text = await this.#step(() => this.#archive.text(block), options.signal);
      done += games;
      options.onProgress?.(done);
      yield text;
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
    { signal, onProgress, onWarning = this.#warn }: SearchOptions & Pick<OpenOptions, "onWarning">,
    advance: (search: Search) => T | undefined,
    prepare?: (search: Search) => void,
  ): AsyncGenerator<T, void> {
    if (/book_(eco|opening)/i.test(filter)) await openings({ ...this.#waiting, signal });
    const search = await call(() => this.#archive.search(filter, this.#encoding));
    try {
      await call(() => prepare?.(search));
      // The library counts a block as soon as it opens it, but a block is done only when the next one is opened.
      let opened = 0;
      let done = 0;
      for (let found; (found = await this.#step(() => advance(search), signal)) !== undefined;) {
        if (search.progress() !== opened) {
          opened = search.progress();
          done = this.blockOf(opened).first - 1;
        }
        onProgress?.(done);
        yield found;
      }
      onProgress?.(this.games);
    } finally {
      const warnings = search.warnings();
      search.free();
      for (const warning of warnings) onWarning(warning);
    }
  }

  /** As much as the index has of a range. It is only a cache, so where it cannot be read it has nothing. */
  async #readIndex(start: number, end: number, waiting: Waiting): Promise<Uint8Array> {
    const nothing = () => void waiting.signal?.throwIfAborted();
    if (this.#index === undefined) this.#index = (await this.#source.index?.(waiting).catch(nothing)) ?? null;
    const last = Math.min(end, this.#index?.size ?? 0);
    const bytes = start < last ? await this.#index?.read(start, last, waiting).catch(nothing) : undefined;
    return bytes ?? new Uint8Array();
  }

  /** Runs `work`, and fetches whatever it lacks. Each try is given all bytes again, since other steps run in between. */
  async #step<T>(work: () => T, signal: AbortSignal | undefined): Promise<T> {
    const waiting = { ...this.#waiting, signal };
    let fetched: [start: number, bytes: Uint8Array] | undefined;
    const ofIndex: [start: number, end: number, bytes: Uint8Array][] = [];
    for (;;) {
      signal?.throwIfAborted();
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
        }, waiting);
      } catch (error) {
        const [start, end] = missing;
        const [indexStart, indexEnd] = missingOfIndex;
        if (indexStart !== undefined && indexEnd !== undefined) {
          ofIndex.push([indexStart, indexEnd, await this.#readIndex(indexStart, indexEnd, waiting)]);
        } else if (start !== undefined && end !== undefined) {
          fetched = [start, await this.#source.read(start, end, waiting)];
        } else {
          if (error instanceof PlypackError && error.kind === "damaged") await this.#source.check?.(waiting);
          throw error;
        }
      }
    }
  }
}
