// What the archive's games played from the position on the board.

import { proxy, type Remote } from "comlink";

import type { Branch, Tree } from "../src/plypack.js";
import type { Board } from "./board.js";
import { byId, make } from "./dom.js";
import { type GameNode, placeOf } from "./movetext.js";
import { current, go, NO_GAME } from "./state.js";
import { during, messageOf, percent } from "./status.js";
import type { Heading, Reader } from "./worker.js";

const USUAL_START = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1";
/** The names of the best games take a block each. From a server, they come unasked only with an archive this small. */
const FEW_GAMES = 20_000;

const summary = byId("explorer-summary", HTMLElement);
const opening = byId("opening", HTMLElement);
const branches = byId("branches", HTMLElement);
const best = byId("best", HTMLElement);

function counted(games: number): string {
  return `${games.toLocaleString("en")} ${games === 1 ? "game" : "games"}`;
}

/** The shares of White's wins, of draws and of Black's wins, among the games that have one of these results. */
function bar({ white, draws, black }: Branch): HTMLElement {
  const parts = Object.entries({ white, draws, black }).map(([kind, games]) => {
    const percent = (100 * games) / Math.max(white + draws + black, 1);
    const part = make("span", kind, make("span", "", `${Math.round(percent)}%`));
    part.style.width = `${percent}%`;
    return part;
  });
  const label = `White won ${white}, ${draws} drawn, Black won ${black}`;
  return Object.assign(make("span", "bar", ...parts), { role: "img", ariaLabel: label, title: label });
}

function described([, [white, black], [whiteRating, blackRating], date, result]: Heading): string {
  const player = (name?: string | null, rating?: number | null) => `${name ?? "?"}${rating ? ` (${rating})` : ""}`;
  return `${player(white, whiteRating)} – ${player(black, blackRating)}  ${result}  ${date?.slice(0, 4) ?? ""}`;
}

/** The moves that lead to a node, and their start unless it is the usual one. A null move cannot be typed, so they start after the last one. */
function lineTo(node: GameNode): { start: string; moves: string[] } {
  const moves = [];
  let first = node;
  for (; first.parent && first.move && first.move.uci !== "0000"; first = first.parent) moves.unshift(first.move.uci);
  return { start: first.position.fen === USUAL_START ? "" : first.position.fen, moves };
}

/** Goes on with the game on the board if it has this move, and otherwise with a line of the explorer's own. */
function play(node: GameNode, uci: string): void {
  const known = node.children.find((child) => child.move?.uci === uci);
  if (known && current().game) return go({ ...current(), ...placeOf(known) });
  const { start, moves } = lineTo(node);
  go({ ...current(), ...NO_GAME, start, moves: [...moves, uci].join() });
}

export class Explorer {
  readonly #reader: Remote<Reader>;
  readonly #board: Board;
  /** The best game that was clicked last, while it is being read. */
  #opening: symbol | undefined;

  constructor(reader: Remote<Reader>, board: Board) {
    this.#reader = reader;
    this.#board = board;
  }

  /**
   * Shows the tree of the board's position among the games that pass `filter`, or nothing if `games` is undefined.
   * Gives false if that failed.
   */
  async show(games: number | undefined, filter: string, isWanted: () => boolean): Promise<boolean> {
    const { node, game } = this.#board;
    void this.#reader.stop("tree", "names");
    this.#board.offerMoves([], () => undefined);
    summary.textContent = "";
    opening.textContent = "";
    branches.replaceChildren();
    best.replaceChildren();
    if (games === undefined || !node) return true;
    if (/crazy|atomic|anti|giveaway|suicide|horde|racing|hill|check/i.test(game?.tags.Variant ?? "")) {
      summary.textContent = "The explorer is for ordinary chess and Chess960.";
      return true;
    }
    let isOver = false;
    const progress = (share: number) => {
      if (isWanted() && !isOver) summary.textContent = `Searching…${percent(share)}`;
    };
    try {
      summary.textContent = "Searching…";
      const legal = await this.#reader.legalMoves(node.position.fen);
      if (!isWanted()) return true;
      this.#board.offerMoves(legal, (uci) => play(node, uci));
      // Given moves, the tree names the last opening on the way to its position.
      const { start, moves } = lineTo(node);
      const root = start === "" ? { moves: moves.join(" ") } : { position: node.position.fen };
      const tree = await this.#reader.tree({ ...root, filter }, proxy(progress)).finally(() => (isOver = true));
      if (!isWanted()) return true;
      opening.textContent = [tree.eco, tree.opening].join(" ").trim();
      summary.textContent = `${counted(tree.games)}${filter === "" ? "" : " of the search"}`;
      this.#listMoves(tree, node);
      this.#listGames(tree, games <= FEW_GAMES || !current().url);
      return true;
    } catch (error) {
      if (isWanted()) summary.textContent = messageOf(error);
      return false;
    }
  }

  #listMoves({ moves }: Tree, node: GameNode): void {
    const row = (branch: Branch) => {
      const games = make("span", "count", branch.games.toLocaleString("en"));
      const button = make("button", "branch", make("span", "san", branch.san), games, bar(branch));
      return Object.assign(button, { disabled: branch.san === "--", onclick: () => play(node, branch.uci) });
    };
    branches.replaceChildren(...moves.map(row));
  }

  #listGames({ fen, top }: Tree, withNames: boolean): void {
    if (top.length === 0) return;
    const open = (game: number) => async () => {
      const before = current();
      const click = (this.#opening = Symbol());
      // If the game cannot be read, the page says why once it is opened.
      const ply = await during(`Reading game ${game}`, this.#reader.plyOf(game, fen)).catch(() => 0);
      if (current() !== before || click !== this.#opening) return;
      go({ ...before, ...NO_GAME, game: String(game), ply: ply > 0 ? String(ply) : "" });
    };
    const rows = top.map((game) => Object.assign(make("button", "best", `Game ${game}`), { onclick: open(game) }));
    const ask = make("button", "", "Show names");
    const name = async () => {
      ask.remove();
      for (const heading of (await this.#reader.headings("names", top).catch(() => undefined)) ?? []) {
        rows[top.indexOf(heading[0])]?.replaceChildren(described(heading));
      }
    };
    ask.addEventListener("click", () => void name());
    best.replaceChildren(make("p", "tools", make("span", "hint", "Best games"), ask), ...rows);
    if (withNames) void name();
  }
}
