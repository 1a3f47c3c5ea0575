// Loads the WebAssembly module on first use, and the models of the default and best levels when they are missed.

import init, { Failure, loadModels, loadOpenings, missedModels } from "../generated/binding.js";
import { type ErrorKind, PackageFileError, PlypackError } from "./error.js";
import { download } from "./http.js";
import { unlessAborted, type Waiting } from "./waiting.js";

/** Node's files. Asking for them like this keeps bundlers for the browser from looking for them. */
export function nodeFiles(): typeof import("node:fs") {
  return process.getBuiltinModule("node:fs");
}

/**
 * Gives a function that reads one of the package's files and hands it to `load`: once, or again after a failure.
 * All callers share the one download, so a signal ends only its own caller's wait.
 */
function loader(
  name: string,
  url: () => URL,
  load: (file: Uint8Array) => unknown,
): (waiting: Waiting) => Promise<void> {
  const read = async ({ onWait, onWaitEnd }: Waiting) => {
    const isLocal = url().protocol === "file:";
    await load(await (isLocal ? nodeFiles().promises.readFile(url()) : download(url(), { onWait, onWaitEnd })));
  };
  let loading: Promise<void> | undefined;
  return (waiting) => {
    loading ??= read(waiting).catch((error: unknown) => {
      loading = undefined;
      throw new PackageFileError(name, translated(error));
    });
    return unlessAborted(loading, waiting.signal);
  };
}

// Each address is spelt out, since that is how bundlers find the files that a module needs.
const module = loader(
  "plypack.wasm",
  () => new URL("plypack.wasm", import.meta.url),
  (file) => init({ module_or_path: file }),
);
const models: Record<string, (waiting: Waiting) => Promise<void>> = {
  "default.bin": loader(
    "default.bin",
    () => new URL("default.bin", import.meta.url),
    (file) => loadModels("default.bin", file),
  ),
  "best.bin": loader(
    "best.bin",
    () => new URL("best.bin", import.meta.url),
    (file) => loadModels("best.bin", file),
  ),
};

/** Loads the names of openings, which the module needs before it is asked for one. */
export const openings = loader(
  "openings.bin",
  () => new URL("openings.bin", import.meta.url),
  (file) => call(() => loadOpenings(file)),
);

function translated(error: unknown): unknown {
  if (!(error instanceof Failure)) return error;
  const ours = new PlypackError(error.kind as ErrorKind, error.message);
  error.free();
  return ours;
}

/** Runs `work`, which calls the module. */
export async function call<T>(work: () => T, waiting: Waiting = {}): Promise<T> {
  await module(waiting);
  try {
    return work();
  } catch (error) {
    const [ours, load] = [translated(error), models[missedModels() ?? ""]];
    if (!load) throw ours;
    await load(waiting);
  }
  return call(work, waiting);
}
