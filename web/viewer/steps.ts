// A game's movetext, as the library's `web::steps` gives it.

import type { Color, Key } from "@lichess-org/chessground/types";

export interface Position {
  fen: string;
  turn: Color;
  check: boolean;
}

export interface MoveStep {
  kind: "move";
  number: number;
  san: string;
  uci: string;
  squares: Key[];
  after: Position;
}

export type Step =
  | MoveStep
  | { kind: "comment" | "unread" | "sign"; text: string }
  | { kind: "nag"; nag: number }
  | { kind: "open" | "close" };

export interface Movetext {
  start: Position;
  /** The seconds that the clocks start with. */
  base: number | null;
  steps: Step[];
}
