// Where an archive's bytes come from.

import { PlypackError } from "./error.js";
import { remote } from "./http.js";
import { nodeFiles } from "./module.js";
import type { Source } from "./ranges.js";
import type { Waiting } from "./waiting.js";

/** An archive's bytes, or where they are. In Node, a string that is no address is a path. */
export type ArchiveSource = Uint8Array | ArrayBuffer | Blob | URL | string;

function unreadable(cause: unknown): never {
  throw new PlypackError("io", `the file cannot be read, or has changed: ${String(cause)}`, { cause });
}

export async function sourceOf(source: ArchiveSource, waiting: Waiting = {}): Promise<Source> {
  if (source instanceof Blob) {
    const read = async (start: number, end: number) =>
      new Uint8Array(await source.slice(start, end).arrayBuffer().catch(unreadable));
    return { size: source.size, read };
  }
  if (source instanceof ArrayBuffer) return sourceOf(new Uint8Array(source));
  if (source instanceof Uint8Array) {
    return { size: source.length, read: (start, end) => Promise.resolve(source.subarray(start, end)) };
  }
  if (typeof source === "string" && ("location" in globalThis || /^(https?|file):/i.test(source))) {
    return sourceOf(new URL(source, "location" in globalThis ? location.href : undefined), waiting);
  }
  if (typeof source === "string" || source.protocol === "file:") {
    return { ...(await file(source).catch(unreadable)), index: () => file(indexBeside(source)) };
  }
  const fetched = await remote(source, waiting);
  // An archive that has come whole is quicker to search than its index is to download.
  if (fetched instanceof Blob) return sourceOf(fetched);
  return { ...fetched, index: (waiting) => sourceOf(indexBeside(source), waiting) };
}

function indexBeside(archive: string | URL): string | URL {
  if (typeof archive === "string") return `${archive}.index`;
  const index = new URL(archive);
  index.pathname += ".index";
  return index;
}

async function file(path: string | URL): Promise<Source> {
  const { promises } = nodeFiles();
  const read = async (start: number, end: number) => {
    const handle = await promises.open(path);
    const reading = handle.read(new Uint8Array(end - start), 0, end - start, start);
    const { buffer, bytesRead } = await reading.finally(() => handle.close());
    if (bytesRead < buffer.length) throw new RangeError("it has shrunk");
    return buffer;
  };
  return { size: (await promises.stat(path)).size, read: (start, end) => read(start, end).catch(unreadable) };
}
