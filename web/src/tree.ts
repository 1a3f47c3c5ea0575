// What is played from a position.

/** One move, with how many of its games White won, drew and lost, and the mover's mean rating. */
export interface Branch {
  uci: string;
  san: string;
  games: number;
  white: number;
  draws: number;
  black: number;
  average_elo: number | null;
}

/** The object of `plypack tree --json`. */
export interface Tree {
  fen: string;
  /** The games that reach the position, also those that end there. */
  games: number;
  /** The most frequent first. */
  moves: Branch[];
  /** The numbers of the five best-rated games. */
  top: number[];
  /** The code and the name of the position's opening, or of the last one on the way if it was given as moves. */
  eco: string | null;
  opening: string | null;
}

/** Without `moves` or `position`, the tree is that of the start. */
export interface TreeQuery {
  /** The moves that lead to the position, in SAN or UCI. Transpositions count. */
  moves?: string;
  /** The position as a FEN. */
  position?: string;
  /** Only the games that pass this filter count. */
  filter?: string;
}
