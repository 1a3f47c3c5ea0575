// Files on web servers.

import { PlypackError } from "./error.js";
import type { Source } from "./ranges.js";
import { type Answer, hasChanged, sentRange, shown } from "./request.js";
import { Address } from "./retry.js";
import type { Waiting } from "./waiting.js";

/** The first request asks for so much, which tells the length. The library reads in chunks of this size. */
const HEAD_BYTES = 64 << 10;
/** A file ends with the checksum of its last index. */
const TRAILER_BYTES = 8;
/** How often in a row a server may ignore a range before the whole file is taken. A cache may do so once. */
const MOST_IGNORED_RANGES = 2;

async function bytesOf(blob: Blob): Promise<Uint8Array> {
  return new Uint8Array(await blob.arrayBuffer());
}

export async function download(url: URL, waiting: Waiting): Promise<Uint8Array> {
  return bytesOf((await new Address(url).get(undefined, waiting)).body);
}

async function whole(address: Address, answer: Answer, waiting: Waiting): Promise<Blob> {
  return (answer.status === 200 ? answer : await address.get(undefined, waiting)).body;
}

/** The file in ranges, or all of it if the server sends no ranges or hides their header from other sites. */
export async function remote(url: URL, opening: Waiting): Promise<Source | Blob> {
  const address = new Address(url);
  const first = await address.get(`bytes=0-${HEAD_BYTES - 1}`, opening);
  if (first.status === 416) return new Blob();
  const sent = sentRange(first);
  if (sent?.start !== 0 || Number.isNaN(sent.size)) return whole(address, first, opening);
  const { size } = sent;
  const changed = () => new PlypackError("io", `${shown(url)} changed on the server while it was read; try again`);
  // The start of the file, or all of it once the server has sent that.
  let known = first.body;
  let trailer: string | undefined;

  /** At least one byte from `start` on. */
  const part = async (start: number, end: number, waiting: Waiting): Promise<Blob> => {
    for (let ignored = 1; end > known.size; ignored++) {
      const answer = await address.get(`bytes=${start}-${end - 1}`, waiting);
      const range = sentRange(answer);
      const hasOtherSize = range && !Number.isNaN(range.size) && range.size !== size;
      if (answer.status === 416 || hasChanged(first, answer) || hasOtherSize) throw changed();
      if (range && range.start <= start && start < range.start + answer.body.size) {
        return answer.body.slice(start - range.start, end - range.start);
      }
      if (answer.status === 200 || ignored >= MOST_IGNORED_RANGES) {
        const all = await whole(address, answer, waiting);
        if (all.size !== size) throw changed();
        known = all;
      }
    }
    return known.slice(start, end);
  };

  const read = async (start: number, end: number, waiting: Waiting): Promise<Uint8Array> => {
    let blob = new Blob();
    while (start + blob.size < end) blob = new Blob([blob, await part(start + blob.size, end, waiting)]);
    const bytes = await bytesOf(blob);
    if (end === size && bytes.length >= TRAILER_BYTES) {
      const last = bytes.subarray(-TRAILER_BYTES).join();
      if ((trailer ??= last) !== last) throw changed();
    }
    return bytes;
  };
  return { size, read, check: (waiting) => read(Math.max(0, size - TRAILER_BYTES), size, waiting) };
}
