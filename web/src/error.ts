/** What went wrong, for programs. */
export type ErrorKind = "damaged" | "not-an-archive" | "newer" | "invalid" | "io";

/** Anything that can go wrong. Its message says what happened and what to do about it. */
export class PlypackError extends Error {
  override readonly name = "PlypackError";
  readonly kind: ErrorKind;

  constructor(kind: ErrorKind, message: string, options?: ErrorOptions) {
    super(message, options);
    this.kind = kind;
  }
}
