// All decoding, off the page's thread.

import { expose } from "comlink";

import { checkFilter, fromMoves, legalMoves, type Search, steps } from "../generated/binding.js";
import { type OpenArchive, openSource } from "../src/database.js";
import { parseGame } from "../src/game.js";
import { call } from "../src/module.js";
import { fromToken, type Game, toToken, type Tree, type TreeQuery } from "../src/plypack.js";
import type { Source } from "../src/ranges.js";
import { sourceOf } from "../src/source.js";
import { adviceFor, OTHER_ENCODING } from "./advice.js";
import type { Movetext } from "./steps.js";

/** A game's number; its players and event; their ratings; its date; its result. */
export type Heading = [number, (string | null)[], (number | null)[], string | null, string];

/** A game whose start cannot be read has no movetext. */
export interface Shown {
  game: Game;
  movetext: Movetext | undefined;
}

/** So many reads are kept, since a list and its games are mostly in the same block. */
const KEPT_READS = 8;
/** A search lets other requests in this often. */
const TURN_MS = 40;

function keeping(source: Source): Source {
  const reads = new Map<string, Uint8Array>();
  const read = async (start: number, end: number) => {
    const bytes = reads.get(`${start}-${end}`) ?? (await source.read(start, end));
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

export class Reader {
  #archive: Promise<OpenArchive> = new Promise(() => undefined);
  #name = "";
  #start = "";
  #searches = 0;
  #exploring = new AbortController();

  async #advised<T>(job: (archive: OpenArchive) => Promise<T>): Promise<T> {
    const name = this.#name;
    return this.#archive.then(job).catch((cause: unknown) => {
      throw new Error(adviceFor(cause, name, this.#start), { cause });
    });
  }

  /** Gives the number of games. `index` is that of a file. */
  open(
    file: Blob | string,
    index: Blob | undefined,
    name: string,
    encoding: string,
    warn: (warning: string) => void,
  ): Promise<number> {
    const onWarning = (warning: string) => warn(warning.endsWith("name its encoding") ? OTHER_ENCODING : warning);
    const open = async (source: Source) =>
      openSource(keeping(index ? { ...source, index: () => sourceOf(index) } : source), { encoding, onWarning }).catch(
        async (error: unknown) => {
          this.#start = new TextDecoder().decode(
            await source.read(0, Math.min(64, source.size)).catch(() => undefined),
          );
          throw error;
        },
      );
    [this.#archive, this.#name, this.#searches] = [sourceOf(file).then(open), name, this.#searches + 1];
    return this.#advised((archive) => Promise.resolve(archive.games));
  }

  /** Fails if the filter is wrong. */
  check(filter: string): Promise<void> {
    return call(() => (filter === "" ? undefined : checkFilter(filter)));
  }

  /** Tells `found` the next numbers and how many games have been searched, until the end or the next search. */
  search(filter: string, found: (numbers: number[], searched: number) => Promise<void> | void): Promise<void> {
    const search = ++this.#searches;
    return this.#advised(async (archive) => {
      let [numbers, searched, turn] = [[] as number[], 0, performance.now()];
      const onProgress = (games: number) => (searched = games);
      if (filter === "") return;
      for await (const more of archive.search(filter, { onProgress }, (search) => search.numbers())) {
        more.forEach((number) => numbers.push(number));
        if (performance.now() > turn + TURN_MS) {
          await found(numbers, searched);
          [numbers, turn] = [[], performance.now()];
        }
        if (search !== this.#searches) return;
      }
      await found(numbers, archive.games);
    });
  }

  /** Stops the last tree, whose answer is then an error. */
  stopTree(): void {
    this.#exploring.abort();
    this.#exploring = new AbortController();
  }

  /** Tells `progress` the share of the games that have been searched, if that takes a while. */
  tree(query: TreeQuery, progress: (share: number) => Promise<void> | void): Promise<Tree> {
    this.stopTree();
    const { signal } = this.#exploring;
    return this.#advised((archive) => {
      let turn = performance.now();
      let searched = 0;
      const pause = () => {
        if (performance.now() < turn + TURN_MS) return undefined;
        return Promise.resolve(progress(searched / archive.games)).then(() => void (turn = performance.now()));
      };
      return archive.tree(query, { signal, onProgress: (games) => (searched = games) }, pause);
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
    return call(() => legalMoves(fen));
  }

  /** Some moves in UCI as a game, from a FEN or else the usual start. */
  async line(start: string | undefined, moves: string[]): Promise<Shown> {
    const tags = start ? `[FEN ${JSON.stringify(start)}]\n\n` : "";
    return shown(parseGame(new TextDecoder().decode(await call(() => fromMoves(`${tags}${moves.join(" ")} *`)))));
  }

  headings(numbers: number[]): Promise<Heading[]> {
    return this.#advised(async (archive) => {
      let lines = "";
      const prepare = (search: Search) => search.only(numbers.join());
      for await (const more of archive.search("", {}, (search) => search.headings(), prepare)) lines += more;
      return lines
        .split("\n")
        .slice(0, -1)
        .map((line) => JSON.parse(line) as Heading);
    });
  }

  pgn(filter: string): Promise<Blob> {
    return this.#advised(async (archive) => {
      const parts = [];
      for await (const part of archive.restore(filter)) parts.push(new Blob([part as Uint8Array<ArrayBuffer>]));
      return new Blob(parts, { type: "application/x-chess-pgn" });
    });
  }

  game(number: number): Promise<Shown> {
    return this.#advised(async (archive) => shown(await archive.game(number)));
  }

  async ofToken(token: string): Promise<Shown> {
    return shown(await fromToken(token));
  }

  tokenOf(pgn: string): Promise<string> {
    return toToken(pgn);
  }
}

expose(new Reader());
