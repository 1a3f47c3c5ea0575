// A game's moves, comments and variations as elements, and as a tree to step through.

import type { DrawShape } from "@lichess-org/chessground/draw";
import type { Key } from "@lichess-org/chessground/types";

import { make } from "./dom.js";
import { GLYPHS } from "./glyphs.js";
import type { MoveStep, Movetext, Position } from "./steps.js";

/** The start, or the position after a move. */
export interface GameNode {
  position: Position;
  move?: MoveStep;
  button?: HTMLButtonElement;
  parent?: GameNode;
  /** The line's next move, and then its alternatives. */
  children: GameNode[];
  /** How many plies lead here. */
  ply: number;
  isMainline: boolean;
  marks: DrawShape[];
}

const BRUSHES: Record<string, string> = { G: "green", R: "red", B: "blue", Y: "yellow" };
/** A command in a comment, such as `[%clk 0:01:00]`. */
const COMMAND = /\[%(\w*)([^\]]*)\]/g;

/** The circles of `[%csl Ge4]` and the arrows of `[%cal Re2e4]`. */
function marksOf(comment: string): DrawShape[] {
  const lists = [...comment.matchAll(COMMAND)].filter(([, name]) => name === "csl" || name === "cal");
  return lists.flatMap(([, , list = ""]) =>
    [...list.matchAll(/([A-Z])([a-h][1-8])([a-h][1-8])?/g)].map(([, color = "", orig, dest]) => ({
      orig: orig as Key,
      dest: dest as Key | undefined,
      brush: BRUSHES[color] ?? "green",
    })),
  );
}

/** As the address has it. */
export function placeOf(node: GameNode): { ply: string; line: string } {
  const turns = [];
  for (let at = node; at.parent; at = at.parent) {
    const choice = at.parent.children.indexOf(at);
    if (choice > 0) turns.unshift(`${at.ply}-${choice}`);
  }
  return { ply: node.ply > 0 ? String(node.ply) : "", line: turns.join(".") };
}

/** The node at that place, or as near as the game goes. */
export function nodeAt(root: GameNode, ply = "", line = ""): GameNode {
  const turns = new Map(line.split(".").map((turn) => turn.split("-").map(Number) as [number, number]));
  let node = root;
  for (let next; node.ply < Number(ply) && (next = node.children[turns.get(node.ply + 1) ?? 0]);) node = next;
  return node;
}

export function label({ move, position }: GameNode): string {
  return move ? `${move.number}${position.turn === "black" ? "." : "…"} ${move.san}` : "Start";
}

/** Fills `into`, and gives the start. */
export function render({ start, steps }: Movetext, into: HTMLElement, go: (node: GameNode) => void): GameNode {
  const root: GameNode = { position: start, children: [], ply: 0, isMainline: true, marks: [] };
  const outer: [GameNode, HTMLElement][] = [];
  let [node, line, needsNumber] = [root, into, true];
  for (const step of steps) {
    if (step.kind === "move") {
      const isWhite = node.position.turn === "white";
      const number = isWhite ? `${step.number}. ` : needsNumber ? `${step.number}… ` : "";
      const button = make("button", "move", number + step.san);
      const [ply, isMainline] = [node.ply + 1, outer.length === 0];
      const after: GameNode = {
        position: step.after,
        move: step,
        button,
        parent: node,
        children: [],
        ply,
        isMainline,
        marks: [],
      };
      // The arrow keys reach the moves, so Tab passes over them.
      button.tabIndex = -1;
      button.addEventListener("click", () => go(after));
      node.children.push(after);
      line.append(button, " ");
      [node, needsNumber] = [after, false];
    } else if (step.kind === "nag") {
      const [sign, title] = GLYPHS[step.nag] ?? ["◇", `glyph ${step.nag} of the PGN standard`];
      // A move's own glyph stands right after it.
      if (step.nag >= 1 && step.nag <= 6 && node.button && !needsNumber) node.button.append(sign);
      else line.append(Object.assign(make("span", "glyph", sign), { title }), " ");
    } else if (step.kind === "open") {
      outer.push([node, line]);
      [node, line, needsNumber] = [node.parent ?? node, line.appendChild(make("span", "variation")), true];
    } else if (step.kind === "close") {
      [node, line] = outer.pop() ?? [node, line];
      needsNumber = true;
    } else if ("text" in step) {
      // Clocks, evaluations and marks are shown at the board.
      const text = step.text.replace(COMMAND, "");
      node.marks.push(...marksOf(step.text));
      if (text.trim() === "") continue;
      line.append(make("span", step.kind, text.trim()), " ");
      needsNumber ||= step.kind !== "sign";
    }
  }
  return root;
}
