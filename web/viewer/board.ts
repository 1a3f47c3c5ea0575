// One game on a board, with its players, clocks and movetext.

import { Chessground } from "@lichess-org/chessground";
import type { Api } from "@lichess-org/chessground/api";
import type { Color } from "@lichess-org/chessground/types";

import type { Game } from "../src/plypack.js";
import { byId, make, onClick } from "./dom.js";
import { type GameNode, render } from "./movetext.js";
import type { Movetext } from "./steps.js";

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

export class Board {
  readonly #section = byId("game", HTMLElement);
  readonly #moves = byId("moves", HTMLElement);
  #ground: Api | undefined;
  #bottom: Color = "white";
  #game: Game | undefined;
  #node: GameNode | undefined;

  constructor() {
    const follow = (link: (node: GameNode) => GameNode | undefined, most: number) => () => {
      let node = this.#node;
      for (let steps = 0; steps < most && node && link(node); steps++) node = link(node);
      this.#go(node);
    };
    const [parent, next] = [(node: GameNode) => node.parent, (node: GameNode) => node.children[0]];
    const flip = () => {
      this.#bottom = this.#bottom === "white" ? "black" : "white";
      this.#go(this.#node);
    };
    const actions: [id: string, key: string, () => void][] = [
      ["first", "Home", follow(parent, Infinity)],
      ["back", "ArrowLeft", follow(parent, 1)],
      ["forward", "ArrowRight", follow(next, 1)],
      ["last", "End", follow(next, Infinity)],
      ["flip", "f", flip],
    ];
    for (const [id, , action] of actions) onClick(id, action);
    document.addEventListener("keydown", (event) => {
      const isTyping = event.target instanceof HTMLInputElement || event.target instanceof HTMLSelectElement;
      if (isTyping || event.altKey || event.ctrlKey || event.metaKey || this.#section.hidden) return;
      const action =
        event.key === "v" ? () => this.#nextVariation() : actions.find(([, key]) => key === event.key)?.[2];
      if (action) event.preventDefault();
      action?.();
    });
  }

  hide(): void {
    this.#section.hidden = true;
  }

  /** A game whose start cannot be read has no movetext, and is shown as it is written. */
  show(game: Game, movetext: Movetext | undefined): void {
    this.#section.hidden = false;
    this.#game = game;
    const tags = Object.entries(game.tags).flatMap(([name, value]) => [
      make("dt", "", name),
      make("dd", "", value ?? ""),
    ]);
    byId("tags", HTMLElement).replaceChildren(...tags);
    byId("problem", HTMLElement).textContent = game.problem;
    byId("position", HTMLElement).hidden = movetext === undefined;
    this.#moves.replaceChildren();
    this.#node = movetext && render(movetext, this.#moves, (node) => this.#go(node));
    this.#moves.append(movetext ? make("strong", "", game.result) : make("pre", "", game.pgn));
    this.#moves.scrollTop = 0;
    this.#go(this.#node);
  }

  /** Goes to the next alternative of the move in hand. */
  #nextVariation(): void {
    const moves = this.#node?.parent?.children ?? [];
    if (this.#node) this.#go(moves[(moves.indexOf(this.#node) + 1) % moves.length]);
  }

  #go(node: GameNode | undefined): void {
    const game = this.#game;
    if (node === undefined || game === undefined) return;
    this.#node?.button?.removeAttribute("aria-current");
    this.#node = node;
    const { position, move, button, ply } = node;
    this.#ground ??= Chessground(byId("board", HTMLElement), {
      viewOnly: true,
      ranksPosition: "right",
      animation: { duration: 120 },
    });
    const { fen, turn, check } = position;
    this.#ground.set({ fen, turnColor: turn, check, orientation: this.#bottom, lastMove: move?.squares ?? [] });
    byId("board", HTMLElement).setAttribute("aria-label", fen);
    if (button) {
      button.setAttribute("aria-current", "step");
      this.#moves.scrollTop = button.offsetTop - this.#moves.clientHeight / 2;
    }
    const played = move ? `${move.number}${turn === "black" ? "." : "…"} ${move.san}` : "Start";
    byId("played", HTMLElement).textContent = `${played}  ${ply ? evaluation(game, ply - 1) : ""}`.trim();
    for (const color of ["white", "black"] as const) {
      const rating = game.tags[`${TAGS[color]}Elo`] ?? "";
      const seconds = ply === undefined ? null : (game.clocks?.[ply - (color === turn ? 2 : 1)] ?? null);
      byId(color === this.#bottom ? "bottom" : "top", HTMLElement).replaceChildren(
        make("span", "name", `${game.tags[TAGS[color]] ?? TAGS[color]} ${/^\d+$/.test(rating) ? `(${rating})` : ""}`),
        make("span", "clock", seconds === null ? "" : clock(seconds)),
      );
    }
  }
}
