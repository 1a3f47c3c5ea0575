// The package's public surface.

import * as binding from "../generated/binding.js";
import { type Game, parseGame } from "./game.js";
import { call } from "./module.js";

export { type Database, open, type OpenOptions, type SearchOptions } from "./database.js";
export { type ErrorKind, PlypackError } from "./error.js";
export type { Game } from "./game.js";
export type { ArchiveSource } from "./source.js";

/** The exact bytes that were compressed. For text that does not fit in memory, see `Database.restore`. */
export function decompress(archive: Uint8Array | ArrayBuffer): Promise<Uint8Array> {
  return call(() => binding.decompress(archive instanceof ArrayBuffer ? new Uint8Array(archive) : archive));
}

/** One game's start, mainline and result as a short string for a URL. It takes SAN, UCI or PGN. */
export function toToken(moves: string): Promise<string> {
  return call(() => binding.toToken(moves));
}

/** The game of a token. */
export async function fromToken(token: string): Promise<Game> {
  return parseGame(new TextDecoder().decode(await call(() => binding.fromToken(token))));
}
