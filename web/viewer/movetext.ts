// A game's moves, comments and variations as elements, and as a tree to step through.

import { make } from "./dom.js";
import type { MoveStep, Movetext, Position } from "./steps.js";

/** The start, or the position after a move. */
export interface GameNode {
  position: Position;
  move?: MoveStep;
  button?: HTMLButtonElement;
  parent?: GameNode;
  /** The line's next move, and then its alternatives. */
  children: GameNode[];
  /** Within the mainline, how many plies lead here. */
  ply?: number;
}

/** The usual signs of the numeric annotation glyphs. */
const GLYPHS: Record<number, string> = {
  ...{ 1: "!", 2: "?", 3: "!!", 4: "??", 5: "!?", 6: "?!", 7: "□", 10: "=", 13: "∞" },
  ...{ 14: "+=", 15: "=+", 16: "±", 17: "∓", 18: "+−", 19: "−+" },
};

/** Fills `into`, and gives the start. */
export function render({ start, steps }: Movetext, into: HTMLElement, go: (node: GameNode) => void): GameNode {
  const root: GameNode = { position: start, children: [], ply: 0 };
  const outer: [GameNode, HTMLElement][] = [];
  let [node, line, needsNumber] = [root, into, true];
  for (const step of steps) {
    if (step.kind === "move") {
      const isWhite = node.position.turn === "white";
      const number = isWhite ? `${step.number}. ` : needsNumber ? `${step.number}… ` : "";
      const button = make("button", "move", number + step.san);
      const after: GameNode = { position: step.after, move: step, button, parent: node, children: [] };
      if (outer.length === 0) after.ply = (node.ply ?? 0) + 1;
      // The arrow keys reach the moves, so Tab passes over them.
      button.tabIndex = -1;
      button.addEventListener("click", () => go(after));
      node.children.push(after);
      line.append(button, " ");
      [node, needsNumber] = [after, false];
    } else if (step.kind === "nag") {
      line.append(make("span", "glyph", GLYPHS[step.nag] ?? `$${step.nag}`), " ");
    } else if (step.kind === "open") {
      outer.push([node, line]);
      [node, line, needsNumber] = [node.parent ?? node, line.appendChild(make("span", "variation")), true];
    } else if (step.kind === "close") {
      [node, line] = outer.pop() ?? [node, line];
      needsNumber = true;
    } else if ("text" in step) {
      // The mainline's clocks and evaluations stand beside the board.
      const text = outer.length > 0 ? step.text : step.text.replace(/\[%(clk|eval) [^\][]*\]/g, "");
      if (text.trim() === "") continue;
      line.append(make("span", step.kind, text.trim()), " ");
      needsNumber ||= step.kind !== "sign";
    }
  }
  return root;
}
