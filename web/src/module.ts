// Loads the WebAssembly module on first use, and the models of the default and best levels when they are missed.

import init, { Failure, loadModels, loadOpenings, missedModels } from "../generated/binding.js";
import { type ErrorKind, PlypackError } from "./error.js";
import { download } from "./http.js";

/** Node's files. Asking for them like this keeps bundlers for the browser from looking for them. */
export function nodeFiles(): typeof import("node:fs") {
  return process.getBuiltinModule("node:fs");
}

async function read(url: URL): Promise<Uint8Array> {
  return url.protocol === "file:" ? nodeFiles().promises.readFile(url) : download(url);
}

/** Runs `load` once, or again after it has failed. */
function once(load: () => Promise<unknown>): () => Promise<unknown> {
  let loading: Promise<unknown> | undefined;
  return () =>
    (loading ??= load().catch((error: unknown) => {
      loading = undefined;
      throw translated(error);
    }));
}

const module = once(async () => init({ module_or_path: await read(new URL("plypack.wasm", import.meta.url)) }));
const models: Record<string, () => Promise<unknown>> = {
  "default.bin": once(async () => loadModels("default.bin", await read(new URL("default.bin", import.meta.url)))),
  "best.bin": once(async () => loadModels("best.bin", await read(new URL("best.bin", import.meta.url)))),
};

/** Loads the names of openings, which the module needs before it is asked for one. */
export const openings = once(async () => {
  const [file] = await Promise.all([read(new URL("openings.bin", import.meta.url)), module()]);
  loadOpenings(file);
});

function translated(error: unknown): unknown {
  if (!(error instanceof Failure)) return error;
  const ours = new PlypackError(error.kind as ErrorKind, error.message);
  error.free();
  return ours;
}

/** Runs `work`, which calls the module. */
export async function call<T>(work: () => T): Promise<T> {
  await module();
  try {
    return work();
  } catch (error) {
    const [ours, load] = [translated(error), models[missedModels() ?? ""]];
    if (!load) throw ours;
    await load();
  }
  return call(work);
}
