// What every place that holds an archive has in common.

import type { Waiting } from "./waiting.js";

/** Bytes that can be read in any order. */
export interface Source {
  size: number;
  read(start: number, end: number, waiting: Waiting): Promise<Uint8Array>;
  /** Fails if the file has been replaced, which would otherwise seem to be damage. */
  check?(waiting: Waiting): Promise<unknown>;
  /** Opens the index that may lie beside an archive. */
  index?: (waiting: Waiting) => Promise<Source>;
}
