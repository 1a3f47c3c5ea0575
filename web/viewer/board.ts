// One game on a board, with its players, clocks and movetext.

import { Chessground } from "@lichess-org/chessground";
import type { Api } from "@lichess-org/chessground/api";
import type { Color, Key } from "@lichess-org/chessground/types";

import type { Game } from "../src/plypack.js";
import { byId, make, onClick, onKey } from "./dom.js";
import { type GameNode, label, nodeAt, placeOf, render } from "./movetext.js";
import { change, current, showsLine, type State } from "./state.js";
import type { Shown } from "./worker.js";

const PIECES: Record<string, string> = {
  P: "♙",
  N: "♘",
  B: "♗",
  R: "♖",
  Q: "♕",
  p: "♟\ufe0e",
  n: "♞",
  b: "♝",
  r: "♜",
  q: "♛",
};
const TAGS = { white: "White", black: "Black" };

function clock(seconds: number): string {
  const [hours, minutes] = [Math.floor(seconds / 3600), Math.floor(seconds / 60) % 60];
  const rest = (Math.floor((seconds % 60) * 10 + 1e-6) / 10).toString().replace(/^\d\b/, "0$&");
  return hours > 0 ? `${hours}:${String(minutes).padStart(2, "0")}:${rest}` : `${minutes}:${rest}`;
}

function evaluation({ centipawns, mates }: Game, index: number): string {
  const [score, mate] = [centipawns?.[index] ?? null, mates?.[index] ?? null];
  if (mate !== null) return `#${mate}`;
  return score === null ? "" : `${score > 0 ? "+" : ""}${(score / 100).toFixed(2)}`;
}

/** What a side may drop in Crazyhouse. */
function pocket(fen: string, color: Color): string {
  const letters = [...(/\[(.*)\]/.exec(fen)?.[1] ?? "")].filter((letter) => letter < "a" === (color === "white"));
  return [...new Set(letters)]
    .map((kind) => [PIECES[kind], letters.filter((letter) => letter === kind).length] as const)
    .map(([piece, count]) => `${piece}${count > 1 ? count : ""}`)
    .join(" ");
}

function goTo(node: GameNode | undefined): void {
  // A line opens at its end, so its start has to be named.
  if (node) change({ ...placeOf(node), ...(showsLine(current()) && { ply: String(node.ply) }) });
}

export class Board {
  /** Grows whenever the board goes to another position, or to another game. */
  changes = 0;
  readonly #text = byId("text", HTMLElement);
  #ground: Api | undefined;
  #shown: Shown | undefined;
  #root: GameNode | undefined;
  #node: GameNode | undefined;

  constructor() {
    const end = (node: GameNode) => {
      while (node.children[0]) node = node.children[0];
      return node;
    };
    const sibling = (node: GameNode) => {
      const moves = node.parent?.children ?? [];
      return moves[(moves.indexOf(node) + 1) % moves.length];
    };
    const steps: [id: string, key: string, (node: GameNode) => GameNode | undefined][] = [
      ["first", "Home", () => this.#root],
      ["back", "ArrowLeft", (node) => node.parent],
      ["forward", "ArrowRight", (node) => node.children[0]],
      ["last", "End", end],
    ];
    for (const [id, key, step] of steps) onClick(id, () => goTo(this.#node && step(this.#node)), key);
    // The library remembers where the board is, but the page moves it when the list or a message appears.
    for (const press of ["mousedown", "touchstart"]) {
      byId("board", HTMLElement).addEventListener(press, () => this.#ground?.state.dom.bounds.clear(), {
        capture: true,
      });
    }
    onKey("v", () => goTo(this.#node && sibling(this.#node)));
    onClick("flip", () => change({ flip: current().flip ? "" : "1" }), "f");
  }

  get game(): Game | undefined {
    return this.#shown?.game;
  }

  /** The position on the board. */
  get node(): GameNode | undefined {
    return this.#node;
  }

  /** Lets the pieces be dragged or tapped along these moves in UCI. A pawn becomes a queen. */
  offerMoves(moves: string[], play: (uci: string) => void): void {
    const dests = new Map<Key, Key[]>();
    for (const uci of moves) {
      const from = uci.slice(0, 2) as Key;
      dests.set(from, [...(dests.get(from) ?? []), uci.slice(2, 4) as Key]);
    }
    const after = (from: Key, to: Key) => play(moves.includes(from + to) ? from + to : `${from}${to}q`);
    this.#ground?.set({
      movable: { color: moves.length > 0 ? this.#node?.position.turn : undefined, dests, events: { after } },
    });
  }

  get fen(): string {
    return this.#node?.position.fen ?? "";
  }

  /** Takes another game, or none. One whose start cannot be read is shown as it is written. */
  load(shown: Shown | undefined): void {
    if (shown === this.#shown) return;
    this.changes++;
    [this.#shown, this.#root, this.#node] = [shown, undefined, undefined];
    const moves = byId("moves", HTMLElement);
    moves.replaceChildren();
    byId("position", HTMLElement).hidden = shown?.movetext === undefined;
    byId("problem", HTMLElement).textContent = shown?.game.problem ?? "";
    // Any bytes pass for text in the other encodings, so with one of them any letter beyond ASCII may be wrong.
    const oddLetter = current().encoding ? /\P{ASCII}/u : /\uFFFD/;
    byId("odd-letters", HTMLElement).hidden = !oddLetter.test(shown?.game.pgn ?? "");
    const tags = Object.entries(shown?.game.tags ?? {});
    byId("tags", HTMLElement).replaceChildren(
      ...tags.flatMap(([name, value]) => [make("dt", "", name), make("dd", "", value ?? "")]),
    );
    byId("variant", HTMLElement).textContent = shown?.game.tags.Variant?.replace(/^standard$/i, "") ?? "";
    if (!shown) return;
    this.#root = shown.movetext && render(shown.movetext, moves, goTo);
    if (showsLine(current())) return;
    moves.append(shown.movetext ? make("strong", "result", shown.game.result) : make("pre", "", shown.game.pgn));
  }

  draw(state: State): void {
    if (!this.#shown || !this.#root) return;
    const { line, flip } = state;
    const ply = state.ply || (showsLine(state) ? "Infinity" : "");
    const [{ game, movetext }, node] = [this.#shown, nodeAt(this.#root, ply, line)];
    const [{ fen, turn, check }, bottom] = [node.position, flip ? ("black" as const) : ("white" as const)];
    this.#node?.button?.removeAttribute("aria-current");
    node.button?.setAttribute("aria-current", "step");
    if (node !== this.#node) this.changes++;
    this.#node = node;
    this.#ground ??= Chessground(byId("board", HTMLElement), {
      movable: { free: false, color: undefined, rookCastle: true },
      premovable: { enabled: false },
      drawable: { enabled: false },
      autoCastle: false,
      ranksPosition: "right",
      animation: { duration: 120 },
    });
    this.#ground.set({ fen, turnColor: turn, check, orientation: bottom, lastMove: node.move?.squares ?? [] });
    this.#ground.setAutoShapes(node.marks);
    byId("board", HTMLElement).setAttribute("aria-label", fen);
    byId("played", HTMLElement).textContent =
      `${label(node)}  ${node.isMainline ? evaluation(game, node.ply - 1) : ""}`.trim();
    for (const color of ["white", "black"] as const) {
      const [rating, last] = [game.tags[`${TAGS[color]}Elo`] ?? "", node.ply - (color === turn ? 2 : 1)];
      const seconds =
        !node.isMainline || !game.clocks ? null : ((last < 0 ? movetext?.base : game.clocks[last]) ?? null);
      byId(color === bottom ? "bottom" : "top", HTMLElement).replaceChildren(
        make("span", "name", `${game.tags[TAGS[color]] ?? TAGS[color]} ${/^\d+$/.test(rating) ? `(${rating})` : ""}`),
        make("span", "pocket", pocket(fen, color)),
        make("span", "clock", seconds === null ? "" : clock(seconds)),
      );
    }
    this.#offerVariations(node);
    // The move is at the top of what is in view if there is little room, so that its comment shows too.
    const above = this.#text.clientHeight > 300 ? this.#text.clientHeight / 3 : 0;
    this.#text.scrollTop = node.button ? node.button.offsetTop - above : 0;
  }

  /** Offers the moves that were tried in place of this one or of the next, and the way back from a variation. */
  #offerVariations(node: GameNode): void {
    const others = [...(node.parent?.children.filter((other) => other !== node) ?? []), ...node.children.slice(1)];
    let fork = node;
    while (!fork.isMainline && fork.parent) fork = fork.parent;
    const offers = others.map((other): [string, GameNode] => [label(other), other]);
    if (fork !== node) offers.push(["Back to the game", fork]);
    const button = ([text, target]: [string, GameNode]) =>
      Object.assign(make("button", "", text), { onclick: () => goTo(target) });
    byId("variations", HTMLElement).replaceChildren(...offers.map(button));
  }
}
