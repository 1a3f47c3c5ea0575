// What every place that holds an archive has in common.

/** Bytes that can be read in any order. */
export interface Source {
  size: number;
  read(start: number, end: number): Promise<Uint8Array>;
  /** Fails if the file has been replaced, which would otherwise seem to be damage. */
  check?(): Promise<unknown>;
  /** Opens the index that may lie beside an archive. */
  index?: () => Promise<Source>;
}
