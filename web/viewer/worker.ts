// All decoding, off the page's thread.

import { expose } from "comlink";

import { checkFilter, fromMoves, fromToken, legalMoves, type Search, steps, toToken } from "../generated/binding.js";
import { type OpenArchive, openSource } from "../src/database.js";
import { PlypackError } from "../src/error.js";
import { type Game, parseGame } from "../src/game.js";
import { call } from "../src/module.js";
import type { Source } from "../src/ranges.js";
import { sourceOf } from "../src/source.js";
import type { Tree, TreeQuery } from "../src/tree.js";
import type { Waiting } from "../src/waiting.js";
import { adviceFor, warningFor } from "./advice.js";
import { GameReader } from "./games.js";
import { type Job, pause, start, stop, stopAll } from "./jobs.js";
import type { Movetext } from "./steps.js";

/** A game's number; its players and event; their ratings; its date; its result. */
export type Heading = [number, (string | null)[], (number | null)[], string | null, string];

/** A game whose start cannot be read has no movetext. */
export interface Shown {
  game: Game;
  movetext: Movetext | undefined;
}

/** Is told the share of the games that are done, from 0 to 1. */
type Progress = (share: number) => unknown;

/** So many reads are kept, since a list and its games are mostly in the same block. */
const KEPT_READS = 8;

function keeping(source: Source): Source {
  const reads = new Map<string, Uint8Array>();
  const read = async (start: number, end: number, waiting: Waiting) => {
    const bytes = reads.get(`${start}-${end}`) ?? (await source.read(start, end, waiting));
    reads.set(`${start}-${end}`, bytes);
    for (const oldest of [...reads.keys()].slice(0, -KEPT_READS)) reads.delete(oldest);
    return bytes;
  };
  return { ...source, read };
}

async function shown(game: Game): Promise<Shown> {
  return {
    game,
    movetext: game.fen === null ? undefined : (JSON.parse(await call(() => steps(game.pgn))) as Movetext),
  };
}

function undefinedIfStopped(error: Error): undefined {
  if (!(error.cause instanceof DOMException && error.cause.name === "AbortError")) throw error;
}

function gameOf(json: Uint8Array): Game {
  return parseGame(new TextDecoder().decode(json));
}

/** A method that starts a job stops the last job of that kind, whose answer is then an error. */
export class Reader {
  #opened: Promise<{ archive: OpenArchive; games: GameReader }> = new Promise(() => undefined);
  #name = "";
  #start = "";
  #waiting: Waiting = {};

  /** Tells `listener` when the first request begins to wait for a server, and when the last one stops. */
  watchWaits(listener: (isWaiting: boolean) => unknown): void {
    let waits = 0;
    this.#waiting = { onWait: () => listener(++waits > 0), onWaitEnd: () => listener(--waits > 0) };
  }

  async #run<T>(
    job: Job,
    work: (archive: OpenArchive, signal: AbortSignal, games: GameReader) => Promise<T>,
  ): Promise<T> {
    const signal = start(job);
    const name = this.#name;
    try {
      const { archive, games } = await this.#opened;
      return await work(archive, signal, games);
    } catch (cause) {
      throw new Error(adviceFor(cause, name, this.#start), { cause });
    }
  }

  /** Calls the library for something that needs no archive. `ifInvalid` words a refusal of the input. */
  async #call<T>(work: () => T, ifInvalid?: string): Promise<T> {
    try {
      return await call(work, this.#waiting);
    } catch (cause) {
      const isInvalid = cause instanceof PlypackError && cause.kind === "invalid";
      throw new Error(isInvalid ? (ifInvalid ?? cause.message) : adviceFor(cause), { cause });
    }
  }

  stop(...jobs: Job[]): void {
    jobs.forEach(stop);
  }

  /** Stops all work on the archive. */
  close(): void {
    stopAll();
  }

  /** Gives the number of games. `index` is that of a file. */
  async open(
    file: Blob | string,
    index: Blob | undefined,
    name: string,
    encoding: string,
    warn: (warning: string) => unknown,
  ): Promise<number> {
    stopAll();
    const waiting = { ...this.#waiting, signal: start("archive") };
    const options = { ...waiting, encoding, onWarning: (warning: string) => warn(warningFor(warning)) };
    const open = async (source: Source) => {
      try {
        const archive = await openSource(
          keeping(index ? { ...source, index: () => sourceOf(index) } : source),
          options,
        );
        return { archive, games: new GameReader(archive) };
      } catch (error) {
        this.#start = new TextDecoder().decode(
          await source.read(0, Math.min(64, source.size), waiting).catch(() => undefined),
        );
        throw error;
      }
    };
    this.#name = name;
    this.#opened = sourceOf(file, waiting).then(open);
    try {
      return (await this.#opened).archive.games;
    } catch (cause) {
      throw new Error(adviceFor(cause, name, this.#start), { cause });
    }
  }

  /** Fails if the filter is wrong. */
  check(filter: string, ifInvalid?: string): Promise<void> {
    return this.#call(() => checkFilter(filter), ifInvalid);
  }

  /** Tells `found` the next numbers, with the share of the games that are done. */
  search(filter: string, found: (numbers: number[], share: number) => unknown): Promise<void> {
    return this.#run("search", async (archive, signal) => {
      const numbers: number[] = [];
      let searched = 0;
      const options = { signal, onProgress: (games: number) => (searched = games) };
      // The page must have all numbers before it hears that the search is over.
      let told: unknown;
      const report = () => (told = found(numbers.splice(0), searched / archive.games));
      for await (const more of archive.search(filter, options, (search) => search.numbers())) {
        more.forEach((number) => numbers.push(number));
        await pause(report);
      }
      if (numbers.length > 0) report();
      await told;
    });
  }

  tree(query: TreeQuery, progress: Progress): Promise<Tree> {
    return this.#run("tree", (archive, signal) => {
      let searched = 0;
      const options = { signal, onProgress: (games: number) => (searched = games) };
      return archive.tree(query, options, () => pause(() => progress(searched / archive.games)));
    });
  }

  /** After how many plies a game first has this position, or 0 if it never has. */
  async plyOf(number: number, fen: string): Promise<number> {
    const { movetext } = await this.game(number);
    const withoutCounters = (whole: string) => whole.split(" ").slice(0, 4).join();
    const fens = [movetext?.start.fen ?? ""];
    let depth = 0;
    for (const step of movetext?.steps ?? []) {
      depth += Number(step.kind === "open") - Number(step.kind === "close");
      if (step.kind === "move" && depth === 0) fens.push(step.after.fen);
    }
    return Math.max(fens.map(withoutCounters).indexOf(withoutCounters(fen)), 0);
  }

  legalMoves(fen: string): Promise<string[]> {
    return this.#call(() => legalMoves(fen));
  }

  /** Some moves in UCI as a game, from a FEN or else the usual start. */
  async line(start: string | undefined, moves: string[]): Promise<Shown> {
    const tags = start ? `[FEN ${JSON.stringify(start)}]\n\n` : "";
    return shown(gameOf(await this.#call(() => fromMoves(`${tags}${moves.join(" ")} *`))));
  }

  /** Gives undefined if it is stopped. */
  headings(job: "list" | "names", numbers: number[]): Promise<Heading[] | undefined> {
    return this.#run(job, async (archive, signal) => {
      let lines = "";
      const prepare = (search: Search) => search.only(numbers.join());
      for await (const more of archive.search("", { signal }, (search) => search.headings(), prepare)) {
        lines += more;
        await pause();
      }
      return lines
        .split("\n")
        .slice(0, -1)
        .map((line) => JSON.parse(line) as Heading);
    }).catch(undefinedIfStopped);
  }

  /** Gives undefined if it is stopped. */
  pgn(filter: string, progress: Progress): Promise<Blob | undefined> {
    return this.#run("save", async (archive, signal) => {
      const parts = [];
      let done = 0;
      for await (const part of archive.restore(filter, { signal, onProgress: (games) => (done = games) })) {
        parts.push(new Blob([part as Uint8Array<ArrayBuffer>]));
        await pause(() => progress(done / archive.games));
      }
      signal.throwIfAborted();
      return new Blob(parts, { type: "application/x-chess-pgn" });
    }).catch(undefinedIfStopped);
  }

  game(number: number): Promise<Shown> {
    return this.#run("game", async (_, signal, games) => shown(await games.read(number, signal)));
  }

  async ofToken(token: string): Promise<Shown> {
    const ifInvalid = "The token is cut short or mistyped. Copy all of it again.";
    return shown(gameOf(await this.#call(() => fromToken(token), ifInvalid)));
  }

  tokenOf(pgn: string): Promise<string> {
    return this.#call(
      () => toToken(pgn),
      "This game has no link, since a link cannot hold its moves. Copy its PGN instead.",
    );
  }
}

expose(new Reader());
