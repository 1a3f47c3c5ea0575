// The package's public surface.

import * as binding from "../generated/binding.js";
import { open } from "./database.js";
import { PlypackError } from "./error.js";
import { type Game, parseGame } from "./game.js";
import { call } from "./module.js";

export { type Database, open, type OpenOptions, type SearchOptions } from "./database.js";
export { type ErrorKind, PlypackError } from "./error.js";
export type { Game } from "./game.js";
export type { ArchiveSource } from "./source.js";
export type { Branch, Tree, TreeQuery } from "./tree.js";

/** The exact bytes that were compressed. For text that does not fit in memory, see `Database.restore`. */
export async function decompress(archive: Uint8Array | ArrayBuffer): Promise<Uint8Array> {
  // WebAssembly's memory ends at 4 GiB, so the text is joined outside it.
  const pieces = [];
  for await (const piece of (await open(archive)).restore()) pieces.push(piece);
  const length = pieces.reduce((sum, piece) => sum + piece.length, 0);
  let text;
  try {
    text = new Uint8Array(length);
  } catch (cause) {
    throw new PlypackError("invalid", `${length} bytes do not fit in one array; use Database.restore`, { cause });
  }
  pieces.reduce((start, piece) => (text.set(piece, start), start + piece.length), 0);
  return text;
}

/** One game's start, mainline and result as a short string for a URL. It takes SAN, UCI or PGN. */
export function toToken(moves: string): Promise<string> {
  return call(() => binding.toToken(moves));
}

/** The game of a token. */
export async function fromToken(token: string): Promise<Game> {
  return parseGame(new TextDecoder().decode(await call(() => binding.fromToken(token))));
}
