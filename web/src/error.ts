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

/** One of the package's own files, such as a model, could not be loaded. The archive is not at fault. */
export class PackageFileError extends PlypackError {
  readonly file: string;

  constructor(file: string, cause: unknown) {
    const why = cause instanceof Error ? cause.message : String(cause);
    super("io", `plypack's own file ${file} did not load: ${why}`, { cause });
    this.file = file;
  }
}
