/** A game, with the fields of `plypack cat --format jsonl`. */
export interface Game {
  /** Its number, from 1. */
  game: number;
  /** Of a repeated tag, the first counts. */
  tags: Record<string, string | undefined>;
  /** The mainline in UCI, with `0000` for a null move. */
  moves: string[];
  /** The position after the mainline, or null if the start could not be read. */
  fen: string | null;
  result: string;
  /** Seconds left after each ply, or null if the game has no clocks. */
  clocks: (number | null)[] | null;
  /** Each ply's evaluation from White's side, or null if the game has none. */
  centipawns: (number | null)[] | null;
  mates: (number | null)[] | null;
  /** What could not be read. */
  problem: string | null;
  /** Its original text. */
  pgn: string;
}

export function parseGame(json: string): Game {
  return JSON.parse(json) as Game;
}
